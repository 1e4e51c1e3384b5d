"""The kernel: refute, then prove. It alone gives verdicts."""

from .kernel import Kernel, combined
from .verdicts import Counterexample, Judgement, Verdict

__all__ = ["Counterexample", "Judgement", "Kernel", "Verdict", "combined"]
