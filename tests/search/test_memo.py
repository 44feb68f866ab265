from tfidf_cli.search.memo import Memo


def test_a_value_is_made_once_while_there_is_room():
    made = []
    memo = Memo(lambda word: made.append(word) or word * 2, 10, len)
    assert [memo[word] for word in ("ab", "", "ab", "")] == ["abab", "", "abab", ""]
    assert made == ["ab", ""]


def test_a_memo_outgrows_its_room_by_no_more_than_one_value():
    memo = Memo(str, 10, len)
    for number in range(100, 200):
        assert memo[number] == str(number)
        assert sum(map(len, memo.values())) <= 13
