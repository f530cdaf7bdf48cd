import random


def ask_age():
    while True:
        try:
            age = int(input("Age: "))
        except ValueError:
            continue
        if 0 <= age <= 120:
            return age


def price(age):
    if age < 16:
        return 5
    return 7 if age >= 65 else 10


if __name__ == "__main__":
    print("Price:", price(ask_age()))
    print("Seat:", random.randint(1, 80))
