"""Classic set-ups, placed around the subject at the origin."""

from relight import Edit, Light

PRESETS = {
    "Rembrandt": Edit(
        ambient=0.12,
        lights=[Light(position=(-1.4, 1.2, 1.3), color="5000K", intensity=6, radius=0.3)],
    ),
    "Butterfly": Edit(
        ambient=0.15,
        lights=[Light(position=(0, 1.3, 1.6), color="6000K", intensity=4, radius=0.45)],
    ),
    "Split": Edit(
        ambient=0.04,
        lights=[Light(position=(2.0, 0.2, 0.35), color="6000K", intensity=5, radius=0.25)],
    ),
    "Rim": Edit(
        ambient=0.12,
        lights=[
            Light(position=(-1.6, 0.7, -0.6), color="7500K", intensity=6, radius=0.2),
            Light(position=(1.6, 0.7, -0.6), color="7500K", intensity=6, radius=0.2),
        ],
    ),
    "Sunset": Edit(
        ambient=0.3,
        lights=[Light(position=(-4.5, 0.9, 1.7), color="2800K", intensity=50, radius=0.15)],
    ),
    "Neon": Edit(
        ambient=0.05,
        lights=[
            Light(position=(-1.3, 0.3, 0.8), color="#ff3fb4", intensity=3, radius=0.3),
            Light(position=(1.3, 0.3, 0.8), color="#35c8ff", intensity=3, radius=0.3),
        ],
    ),
    "Candle": Edit(
        ambient=0.03,
        lights=[Light(position=(0.25, -0.45, 0.95), color="2400K", intensity=1.5, radius=0.05)],
    ),
}
