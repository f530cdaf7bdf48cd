verdict: memory-limit
cause: threads
unconfined: memory-limit
