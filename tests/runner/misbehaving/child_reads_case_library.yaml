processes: 4
verdict: crashed
cause: Permission denied
unconfined: passed
