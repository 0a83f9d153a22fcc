"""Text transforms. Strings stay on the host, and come back as NumPy arrays of `StringDType`."""

from ..._core.exports import export_imports
from .bert import *
from .cleaning import *
from .converting import *
from .corrupting import *
from .detokenizing import *
from .ids import *
from .jieba.tokenizer import *
from .joining import *
from .packing import *
from .sentence_pieces import *
from .sequences import *
from .splitting import *
from .tokens import *
from .vectors import *
from .vocab import *
from .wikipedia import *
from .wordpiece import *

export_imports(__name__)
