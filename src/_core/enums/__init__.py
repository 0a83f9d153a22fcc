"""The enums that transforms take. Names and values are MindSpore's."""

from .audio import (
    BorderType,
    DensityFunction,
    FadeShape,
    GainType,
    Interpolation,
    MelType,
    Modulation,
    NormMode,
    NormType,
    ResampleMethod,
    ScaleType,
    WindowType,
)
from .color import ConvertMode
from .general import AutoAugmentPolicy, Border, ImageBatchFormat, ImageReadMode, Inter, Relational, SliceMode
from .text import (
    JiebaMode,
    NormalizeForm,
    SentencePieceModel,
    SPieceTokenizerLoadType,
    SPieceTokenizerOutType,
)

# Spelled out, since mypy follows `import *` only through names that it can read here.
__all__ = [
    "AutoAugmentPolicy",
    "Border",
    "BorderType",
    "ConvertMode",
    "DensityFunction",
    "FadeShape",
    "GainType",
    "ImageBatchFormat",
    "ImageReadMode",
    "Inter",
    "Interpolation",
    "JiebaMode",
    "MelType",
    "Modulation",
    "NormMode",
    "NormType",
    "NormalizeForm",
    "Relational",
    "ResampleMethod",
    "SPieceTokenizerLoadType",
    "SPieceTokenizerOutType",
    "ScaleType",
    "SentencePieceModel",
    "SliceMode",
    "WindowType",
]
