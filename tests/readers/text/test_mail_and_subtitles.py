from email.message import EmailMessage

import pytest
from reader_samples import CHINESE, document_in, parsed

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


def test_a_reply_loses_the_quoted_words_and_what_the_program_added():
    text = (
        "The roofer comes on Friday.\n\nSent from my iPhone\n\n-- \nDana Whit\nAcme Roofing\n\n"
        "On Mon, 3 Mar 2025, Omar Reyl wrote:\n> From: Ines\n> The gutter is still\n>> leaking.\n"
    )
    assert parsed(bytes(mail(text)), "eml").body == "The roofer comes on Friday."
    whole = parsed(bytes(mail(text)), "eml", read_hidden=True).body
    assert " ".join(whole.split()) == "The roofer comes on Friday. The gutter is still leaking."


OWN = "The roofer comes on Friday."


@pytest.mark.parametrize(
    ("subtype", "tail"),
    [
        ("plain", "-----Original Message-----\nFrom: Omar\n\nThe zeppelin is late."),
        ("plain", "________\nFrom: Omar\nSent: Monday\nTo: Dana\nSubject: Roof\n\nThe zeppelin is late."),
        ("plain", "发件人：李明\n发送时间：2024年3月4日\n收件人：王芳\n\nzeppelin 晚点了。"),
        ("plain", "Le 4 mars 2024, Omar a écrit :\nLe zeppelin est en retard."),
        (
            "plain",
            "On Mon, 4 Mar 2024 at 10:00, Omar Reyl <o@example.com>\nwrote:\n\n> The zeppelin is late.",
        ),
        (
            "html",
            '<div class="gmail_quote">On 4 Mar, Omar wrote:<blockquote>The zeppelin.</blockquote></div>',
        ),
        ("html", '<blockquote type="cite">The <blockquote type="cite">zeppelin</blockquote></blockquote>'),
        ("html", "<hr><b>From:</b> Omar<br><b>Sent:</b> Monday<br><b>To:</b> Dana<p>The zeppelin.</p>"),
        ("html", "<p>--&nbsp;<br>Dana<br>Acme</p><blockquote type=cite>The zeppelin.</blockquote>"),
        ("plain", "4.3.2024 Омар <o@example.com> написал:\n> The zeppelin is late."),
        ("html", '<div style="display:none">The zeppelin.</div>'),
    ],
)
def test_an_earlier_message_is_left_out_however_it_is_quoted(subtype, tail):
    data = bytes(mail(f"{OWN}\n\n{tail}" if subtype == "plain" else f"<p>{OWN}</p>{tail}", subtype=subtype))
    document = parsed(data, "eml")
    assert document.body.strip("_\n") == OWN and document.hidden
    assert "zeppelin" in parsed(data, "eml", read_hidden=True).body


@pytest.mark.parametrize(
    "tail",
    [
        "The information in this message is confidential and intended solely for the addressee.",
        "Acme Ltd is registered in England. We accept no liability for viruses.\n\n1 High Street, Leeds",
        "_______\nRoofers mailing list\nhttps://example.com/listinfo/roofers",
        "This email was sent to d@example.com. Update your preferences or unsubscribe.\n\n© 2024 Acme",
        "免责声明：本邮件含有保密信息，仅限收件人使用。如您误收，请通知发件人并删除。",
        "如不想再收到此类邮件，请点击退订。",
    ],
)
def test_notices_and_footers_are_left_out(tail):
    assert parsed(bytes(mail(f"{OWN}\n\n{tail}")), "eml").body == OWN


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Help", "Hello,\n\nI cannot unsubscribe from the zeppelin mailing list."),
        ("Plans", "Hello,\n\nThe zeppelin order is still confidential, so say nothing to the press yet."),
        ("Re: roof", "On 4 March, Omar wrote:\n> When?\n\nBy zeppelin, on Friday."),
        ("Fwd: roof", "See this.\n\nFrom: Omar\nSent: Monday\nTo: Dana\n\nThe zeppelin is late."),
        ("Roof", "See this.\n\nBegin forwarded message:\n\n> The zeppelin is late."),
    ],
)
def test_the_writers_own_words_and_a_forwarded_message_stay(subject, text):
    assert "zeppelin" in parsed(bytes(mail(text, subject)), "eml").body


def test_an_answer_below_a_flowed_quotation_is_not_joined_to_it():
    data = f"Content-Type: text/plain; format=flowed\n\n> When? \n{OWN}"
    assert parsed(data, "eml").body == OWN


def test_the_body_is_what_a_mail_program_shows():
    message = mail("View this in a browser.")
    message.add_alternative(f"<p>{OWN}</p>", subtype="html")
    message.add_attachment(mail("The zeppelin is late."))
    message.attach(mail("Bring a ladder."))
    document = parsed(bytes(message), "eml")
    assert (document.body, document.unread) == (f"{OWN}\nBring a ladder.", "1 attached file")


@pytest.mark.parametrize(
    ("parameters", "body", "codec", "expected"),
    [
        ("charset=utf-8; format=flowed; delsp=yes", "冷 \n链", "utf-8", "冷链"),
        ("charset=utf-8; format=Flowed", "Cold \nchain", "utf-8", "Cold chain"),
        ("charset=euc-kr", "햏", "cp949", "햏"),
        ("charset=Shift_JIS", "髙橋", "cp932", "髙橋"),
        ("charset=gb2312", CHINESE, "utf-16", CHINESE),
    ],
)
def test_a_body_is_decoded_as_its_sender_meant(parameters, body, codec, expected):
    data = f"Subject: A\n =?gb2312?B?hrQ=?=\n b\nContent-Type: text/plain; {parameters}\n\n{body}".encode(
        codec
    )
    assert parsed(data, "eml") == Document("A 喆 b", expected)


@pytest.mark.parametrize(
    ("cues", "speech"),
    [
        (["MAN 2: Oil it.", "- DR. LEE: Why?"], ["Oil it.", "Why?"]),
        (
            ["Ann: Oil it.", "Now.", "Not later.", "Quickly.", "Ann: Yes."],
            ["Oil it.", "Now.", "Not later.", "Quickly.", "Yes."],
        ),
        (["主持人：先擦干净", "嘉宾：再上油"], ["先擦干净", "再上油"]),
        (["Remember: oil it.", "It is 10:30."], ["Remember: oil it.", "It is 10:30."]),
        (["(door\nslams)", "Oil it. (laughs)", "*sighs*", "〔笑〕"], ["Oil it."]),
        (["<ruby>東京<rt>とうきょう</rt></ruby>へ"], ["東京へ"]),
    ],
)
def test_speakers_and_cues_are_not_speech(cues, speech):
    text = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1))
    assert parsed(text, "subtitles").body.split("\n") == speech


def test_a_scripts_format_line_gives_the_order_of_its_fields():
    script = "[Script Info]\nScriptType: v4.00+\n[V4+ Styles]\n[Events]\nFormat: Name, End, Start, Text\n"
    assert (
        parsed(f"{script}Dialogue: Ann,0:00:02.00,0:00:01.00,Oil it, now.", "subtitles").body
        == "Oil it, now."
    )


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
