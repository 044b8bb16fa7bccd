import math
from decimal import Decimal

import pytest

from tuiwb.render.numbers import from_log


@pytest.mark.parametrize("log", [-701.0, -745.2, -5000.123, -123456.789, 800.0, -1000 * math.log(10) - 1e-9])
def test_a_product_beyond_a_float_is_written_as_decimal_arithmetic_gives_it(log):
    assert from_log(log) == f"{Decimal(log).exp():.3e}".replace("e+", "e")
