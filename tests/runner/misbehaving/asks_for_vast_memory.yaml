verdict: memory-limit
cause: MemoryError
unconfined: memory-limit
