def double(n):
    return [
