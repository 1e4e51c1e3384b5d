"""The kernel: refute, then prove. It alone gives verdicts."""
