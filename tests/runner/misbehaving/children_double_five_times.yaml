processes: 4
verdict: memory-limit
cause: than the 4 allowed
unconfined: passed
