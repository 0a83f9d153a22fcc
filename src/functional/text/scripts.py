"""The Unicode Script property of characters."""

import contextlib
from functools import cache
from typing import Any

from ..._core.extras import require
from .patterns import unicode_pattern
from .tokens import CharClasses

# ISO 15924 codes, as of Unicode 18. `regex` can test a character for a script, but not list the scripts.
_CODES = """
Zyyy Latn Hani Zinh Adlm Aghb Ahom Arab Armi Armn Avst Bali Bamu Bass Batk Beng Berf Bhks Bopo Brah Brai
Bugi Buhd Cakm Cans Cari Cham Cher Chrs Copt Cpmn Cprt Cyrl Deva Diak Dogr Dsrt Dupl Egyp Elba Elym Ethi
Gara Geor Glag Gong Gonm Goth Gran Grek Gujr Gukh Guru Hang Hano Hatr Hebr Hira Hluw Hmng Hmnp Hung Ital
Java Jurc Kali Kana Kawi Khar Khmr Khoj Kits Knda Krai Kthi Lana Laoo Lepc Limb Lina Linb Lisu Lyci Lydi
Mahj Maka Mand Mani Marc Medf Mend Merc Mero Mlym Modi Mong Mroo Mtei Mult Mymr Nagm Nand Narb Nbat Newa
Nkoo Nshu Ogam Olck Onao Orkh Orya Osge Osma Ougr Palm Pauc Pcun Perm Phag Phli Phlp Phnx Plrd Prti Rjng
Rohg Runr Samr Sarb Saur Seal Sgnw Shaw Shrd Sidd Sidt Sind Sinh Sogd Sogo Sora Soyo Sund Sunu Sylo Syrc
Tagb Takr Tale Talu Taml Tang Tavt Tayo Telu Tfng Tglg Thaa Thai Tibt Tirh Tnsa Todr Tols Toto Tutg Ugar
Vaii Vith Wara Wcho Xpeo Xsux Yezi Yiii Zanb
"""
WHITESPACE = 1


@cache
def _group_per_script() -> Any:
    groups = [r"(\p{White_Space})"]
    for code in _CODES.split():
        with contextlib.suppress(require("regex", "text").error):  # An older release knows fewer scripts.
            groups.append(unicode_pattern(rf"(\p{{Script={code}}})").pattern)
    return unicode_pattern("|".join([*groups, "(.)"]))


scripts_of = CharClasses(lambda char: _group_per_script().match(char).lastindex)
