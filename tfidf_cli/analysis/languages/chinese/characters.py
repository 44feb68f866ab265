"""Chinese characters: their two scripts, and those that hint at where a word or a name starts."""

import re
from functools import cache
from typing import Any

import numpy as np

from tfidf_cli.documents import HAN
from tfidf_cli.lexicon import sources
from tfidf_cli.lexicon.strings import CharacterSet

HAN_RUN = re.compile(f"[{HAN}]+")
# The dictionary has no character beyond the first range.
COMMON_CHARACTERS = np.arange(ord(HAN[0]), ord(HAN[2]) + 1, dtype=np.uint32)
# Measure words are a closed class, which the dictionary tags unreliably: it has 幅 as a noun.
MEASURE_WORDS = (
    "个位名只条张件项种类款份篇本册部首幅段句封台辆架艘列座栋间家所层套双对副批群块片颗粒棵株朵根支把枚门场次"
    "届轮起宗笔例顿杯碗瓶盒袋箱户头匹道处番些集章期"
)
DEMONSTRATIVES = "这那哪每各某该此"
SURNAMES = CharacterSet(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁任卢姚沈钟"
    "姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔常汤赖康易俞乔文"
    "萧傅施洪章鲁葛伍庞殷庄聂温倪詹翟耿焦岳柳齐梅盛童霍裴翁欧甘阮柯纪舒祝涂关苗凌习荣蓝游卓冉符包尤骆辛管柴鲍"
)
# Taiwan writes the particle 着 as 著. The character stays where it means "to write" or "notable".
_PARTICLE_ZHE = re.compile("著(?<![显名原专编土卓论巨昭译遗拙合所撰较微]著)(?![名作称者述录书])")


def simplified(text: str) -> str:
    """The text in simplified script. It keeps its length, so that offsets into it stay right."""
    converted: str = _converter().convert(text)
    if len(converted) != len(text):
        converted = "".join(_converter().convert(character)[:1] or character for character in text)
    return _PARTICLE_ZHE.sub("着", converted)


@cache
def _converter() -> Any:
    import opencc

    # Given only the file's name, OpenCC would prefer a t2s.json in the working directory.
    return opencc.OpenCC(str(sources.opencc_settings_file()))
