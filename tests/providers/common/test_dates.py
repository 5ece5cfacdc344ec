from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch_providers.common.dates import displayed_date

NOW = datetime(2026, 3, 11, 2, tzinfo=UTC)


@pytest.mark.parametrize(
    ("day", "texts"),
    [
        ("2026-03-11", ["5 mins ago", "an hour ago", "30 phút trước", "10 分钟前", "1小時前"]),
        ("2026-03-10", ["3 hours ago", "· 3 Hours ago", "Yesterday", "3 giờ trước", "hôm qua", "3 小时前", "昨天"]),
        ("2026-03-09", ["2 days ago", "2\xa0ngày trước", "2天前", "2 日前", "2일 전"]),
        ("2026-03-09", ["Mar 9, 2026", "9 thg 3, 2026", "2026年3月9日", 1773041400]),
        (None, ["2 weeks ago", "1 month ago", "3 tháng trước", "2个月前", "3月9日", "Mar 9", "03/09/2026", "2 days"]),
        (None, ["in 2 days", "", None, [], {}]),
    ],
)
def test_a_date_is_right_or_absent(day, texts):
    assert [displayed_date(text, NOW) for text in texts] == [day] * len(texts)


@given(st.text() | st.from_regex(r"\d{1,30} ?(days|天|giờ) ?(ago|前|trước)", fullmatch=True))
def test_any_text_gives_a_day_or_nothing(text):
    found = displayed_date(text, NOW)
    assert found is None or date.fromisoformat(found).isoformat() == found
