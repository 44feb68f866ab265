from email.message import EmailMessage

import pytest
from reader_samples import CHINESE, document_in

from tfidf_cli.documents import Document, TfidfError


def mail(text, subject="回复: Re: 冷链 report", **settings):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "a@example.com", "b@example.com", subject
    message.set_content(text, **settings)
    return message


@pytest.mark.parametrize("name", ["a.eml", "download"])
@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize(("subtype", "charset"), [("plain", "utf-8"), ("plain", "gbk"), ("html", "utf-8")])
def test_a_mail_gives_its_subject_and_text(name, cte, subtype, charset):
    text = f"<style>p {{}}</style><p>{CHINESE}</p>" if subtype == "html" else CHINESE
    data = bytes(mail(text, subtype=subtype, charset=charset, cte=cte)).replace(b"base64", b"base64 ")
    assert document_in(name, data) == Document("冷链 report", CHINESE)


@pytest.mark.parametrize("label", ["gb2312", "us-ascii", "utf-8", "unknown-8bit"])
def test_a_wrong_charset_label_and_a_raw_subject_are_read(label):
    data = f"Subject: 冷链物流报告\r\nContent-Type: text/plain; charset={label}\r\n\r\n喆{CHINESE}".encode(
        "gbk"
    )
    assert document_in("a.eml", data) == Document("冷链物流报告", f"喆{CHINESE}")


def test_alternatives_count_once_and_attachments_are_reported():
    message = mail("The roof leaks.")
    message.add_alternative("<p>The roof leaks.</p>", subtype="html")
    message.add_attachment("An invoice.", filename="invoice.txt")
    assert document_in("a.eml", bytes(message)) == Document(
        "冷链 report", "The roof leaks.", 0, "1 attached file"
    )


def test_a_reply_keeps_the_quoted_words_but_not_what_the_program_added():
    text = (
        "The roofer comes on Friday.\n\nSent from my iPhone\n\n-- \nDana Whit\nAcme Roofing\n\n"
        "On Mon, 3 Mar 2025, Omar Reyl wrote:\n> From: Ines\n> The gutter is still\n>> leaking.\n"
    )
    body = document_in("a.eml", bytes(mail(text))).body
    assert body.split() == "The roofer comes on Friday. The gutter is still leaking.".split()  # noqa: SIM905


VTT = (
    "WEBVTT\nKind: captions\n\nintro\n00:01.000 --> 00:03.500 align:start\n \n"
    "<v Ann>Oil<00:00:02.000><c> the bicycle</c>\n\nNOTE check this\n\nsecond-cue\n"
    "00:04.000 --> 00:05.000\nOil the bicycle\nchain &amp; gears.\n\n"
    "00:06.000 --> 00:07.000\n[Music]\n先擦干净\n再上油\n"
)
SRT = (
    "1\r\n00:00:01,000 --> 00:00:03,500\r\n{\\an8}<i>Oil the bicycle</i>\r\n\r\n"
    "2\r\n00:00:04,000 --> 00:00:05,000\r\nchain & gears.\r\n\r\n"
    "3\r\n00:00:06,000 --> 00:00:07,000\r\n- 先擦干净\r\n- 再上油\r\n"
)


@pytest.mark.parametrize(("name", "text"), [("a.vtt", VTT), ("a.srt", SRT), ("vtt", VTT), ("srt", SRT)])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_subtitles_give_only_what_is_said(name, text, encoding):
    assert document_in(name, text.encode(encoding)).text == "Oil the bicycle chain & gears.\n先擦干净\n再上油"


def test_other_text_named_as_subtitles_is_refused():
    with pytest.raises(TfidfError, match="not subtitles"):
        document_in("a.srt", "Just prose.")


def test_a_line_with_two_word_timings_is_not_taken_for_a_cue_s_times():
    text = "WEBVTT\n\n00:01.000 --> 00:03.500\nOil<00:00:02.000><c> the</c><00:00:02.500><c> chain.</c>\n"
    assert document_in("a.vtt", text.encode()).text == "Oil the chain."
