processes: 4
verdict: crashed
cause: not permitted
unconfined: passed
