def postage(grams):
    if grams <= 0:
        raise ValueError("a letter must weigh something")
    if grams <= 100:
        return 85
    return 155
