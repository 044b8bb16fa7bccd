"""The mathematics. Nothing here touches a file or a screen."""
