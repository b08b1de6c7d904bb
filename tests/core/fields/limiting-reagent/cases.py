from forward_lab.tutor import Case


def case(name, grams, molar_mass, coefficients):
    return Case(name, {"grams": grams, "molar_mass": molar_mass, "coefficients": coefficients})


EXAMPLES = [case("Making water", [8.0, 32.0, 0.0], [2.0, 32.0, 18.0], [-2, -1, 2])]
TESTS = [
    case("Ammonia", [28.0, 5.0, 1.5], [28.014, 2.016, 17.031], [-1, -3, 2]),
    case(
        "Propane, products first",
        [0.0, 2.0, 22.0, 60.0],
        [44.009, 18.015, 44.097, 31.998],
        [3, 4, -1, -5],
    ),
    case("With argon", [10.0, 4.0, 30.0, 0.0], [26.982, 39.948, 31.998, 101.961], [-4, 0, -3, 2]),
]
