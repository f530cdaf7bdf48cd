import random

age = int(input("Age? "))
if age < 16:
    print("Price: 5")
elif age < 65:
    print("Price: 10")
else:
    print("Price: 7")
print("Seat:", random.randint(1, 80))
