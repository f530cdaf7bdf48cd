verdict: crashed
cause: PermissionError
unconfined: not tried
