import numpy as np


def arrhenius(celsius, rates):
    pass
