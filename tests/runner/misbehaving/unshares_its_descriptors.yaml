verdict: crashed
cause: PermissionError
unconfined: passed
