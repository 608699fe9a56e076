import re

import pytest

from nnhelpers.readers.editions import lessons


@pytest.mark.parametrize("name", lessons())
def test_no_sheet_of_digits_keeps_the_default_description(name):
    assert not re.search(r"Pictures of \d+ digits", str(lessons()[name]))
