import numpy as np


def spectrum(signal, rate):
    n = len(signal)
    amplitude = np.abs(np.fft.rfft(signal)) / n
    amplitude[1 : (n + 1) // 2] *= 2
    return np.fft.rfftfreq(n, 1 / rate), amplitude
