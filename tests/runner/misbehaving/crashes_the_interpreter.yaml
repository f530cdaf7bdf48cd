verdict: crashed
cause: segmentation fault
unconfined: crashed
