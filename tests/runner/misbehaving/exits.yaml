verdict: crashed
cause: SystemExit
unconfined: crashed
