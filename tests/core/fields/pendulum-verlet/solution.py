import numpy as np


def pendulum(angle, length, dt, steps):
    theta, omega = np.radians(angle), 0.0
    path = [theta]
    for _ in range(steps):
        half = omega - 0.5 * dt * 9.81 / length * np.sin(theta)
        theta = theta + dt * half
        omega = half - 0.5 * dt * 9.81 / length * np.sin(theta)
        path.append(theta)
    return np.degrees(path)
