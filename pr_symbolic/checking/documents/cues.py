"""What the words around a formula say about it, in English and Chinese."""

import re

from .chains import Chain

_SUPPOSING = (
    r"\b(?:let(?!'s| us)|where|set(?:ting)?|defin(?:e[sd]?|ing)|denot\w+|suppos\w+|assum\w+|given"
    r"|if|iff|when(?:ever)?|unless|such that|s\.t\.|subject to|satisf\w+|constrain\w*|conditions?|requir\w+"
    r"|solv\w+|solutions? (?:of|to)|roots?|equat(?:e|ing)|choos\w+|model(?:l?ed)?|updat\w+|called"
    r"|provided|means|property|want|need|find|for\s*$)\b"
    r"|令|设|其中|定义|记[为作]?|假[设定如]|已知|给定|如果|若|当|满足|使得|约束|条件|求解|解方程|方程|更新|称|取"
)
_CONCLUDING = (
    r"\b(?:so|thus|hence|therefore|then|gives?|yields?|get|obtain|becomes|have|implies|follows|i\.e\.|that is|or"
    r"|equivalently|simplif\w+|expand\w*|rearrang\w+|leads to)\b|得|即|则|故|所以|因此|于是|从而|那么|有|化简|展开|整理"
)
_DENYING = (
    r"\b(?:false(?! (?:pos|neg|alarm|disc))|wrong(?:ly)?(?! class)"
    r"|incorrect(?:ly)?|mistakes?|errors? (?:is|such)|tempt\w+|naively|disprove|contradiction"
    r"|typo|pitfall|misconception)\b|不成立|不对|(?<![分决判识][类策定别])错误(?!的?概?率|[分识][类别]|[个次]?数)|有误|误[以认写]|矛盾"
)
_DOUBTING = _DENYING + r"|\b(?:not|never|cannot|guess|whether)\b|n't\b|不一定|不等于|不能|不是|是否"
_RELYING = (
    r"orthogonal|orthonormal|perpendicular|cross[- ]term|vanish|cancel|independen|uncorrelated|centered|centred"
    r"|constant|ignor|omit|neglect|drop|irrelevant|正交|交叉项|独立|不相关|中心化|常数|忽略|省略|无关"
)
_ZEROING = r"\bto (?:zero|0)\b|\bequal(?:s| to)? (?:zero|0)\b|\bvanish|\bstationary|\bcritical|[为于] ?[0零]"
_PART = (
    r"\\item|\\(?:sub)?part\b|\\question|\\(?:subsubsection|paragraph)|\\begin\{(?:exa|ex\b|theo|lem|prop|cor|defin|rem)"
    r"|(?m:^\W{0,4}(?:\d+[.)、]\s|[(（]\w{1,3}[)）]|[a-h]\)|Example|Exercise|Problem|Question|Case|例|习题|情[形况]))"
)
_END = r"[.!?;](?:\s|$)|[。！？；]|\n\s*\n"


def opens_part(prose: str) -> bool:
    """Whether an item, an example or an exercise starts here, which may use the same letters for other things."""
    return bool(re.search(_PART, "$" + prose))


def sentence_before(text: str) -> str:
    return str(re.split(_END, text.rstrip().rstrip(":：."))[-1].lower())


def sentence_after(text: str) -> str:
    return str(re.split(_END, text)[0].lower())


def _last_cue(chain: Chain) -> str:
    """In "setting this to zero gives", the cue nearest to the formula decides."""
    words = sentence_before(chain.lead)
    cues = re.finditer(f"(?P<suppose>{_SUPPOSING})|(?P<conclude>{_CONCLUDING})", words)
    return [None, *(cue.lastgroup for cue in cues)][-1] or ""


def supposes(chain: Chain) -> bool:
    """Whether it is put forward as a definition or a premise."""
    after = re.match(
        r"\s*(?:时|成立时|的解|的根|,? ?for [a-z]\b|is called|holds only|has (?:the |two |no )?(?:solution|root))",
        chain.tail,
    )
    return not chain.arrow and (_last_cue(chain) == "suppose" or bool(after))


def concludes(chain: Chain) -> bool:
    """Whether it is put forward as following from what came before. Rows and displays with no words between are."""
    silent = chain.formula.display and not re.search(r"\w", chain.lead)
    return chain.arrow or silent or _last_cue(chain) == "conclude"


def doubts(chain: Chain, opens: bool = True) -> bool:
    """Whether the author may be quoting it in order to deny it. A mere "not" bears only on a step that `opens`."""
    words = f"{sentence_before(chain.lead)} {sentence_after(chain.tail)[:60]}"
    return bool(re.search(_DOUBTING if opens else _DENYING, words))


def relies(chain: Chain) -> bool:
    """Whether the words around it give a reason for terms to go."""
    return bool(re.search(_RELYING, f"{chain.lead} {chain.formula.before} {chain.formula.after}".lower()))


def zeroes(chain: Chain) -> bool:
    return bool(re.search(_ZEROING, sentence_before(chain.lead)))
