"""The places that scenes are set in, and the things that fill them."""

from dataclasses import dataclass, field, replace

import numpy as np

from bench.catalog import Asset, Catalog
from bench.render import shapes
from bench.render.chance import Rng, log_uniform, material, paint, pale, pick
from bench.render.spec import Material, Mesh, Part, Wall, placed, vector

ROOMS = ("Living room", "Living room", "Bedroom", "Kitchen", "Office", "Bathroom")
PROP_PATTERNS = (None, None, None, "mottle", "mottle", "wood", "print", "patches", "weave", "photo")
FLOOR_PATTERNS = ("wood", "wood", "masonry", "mottle", None, "weave")


@dataclass
class Set:
    """A scene under construction. Footprints keep what stands on the ground apart."""

    rng: Rng
    catalog: Catalog
    skin_tone: int | None = None
    parts: list[Part] = field(default_factory=list)
    walls: list[Wall] = field(default_factory=list)
    footprints: list[tuple[np.ndarray, np.ndarray]] = field(default_factory=list)
    sights: list[np.ndarray] = field(default_factory=list)

    def surface(self, tile_m: float, *patterns: str | None) -> Material:
        return material(self.rng, self.catalog, tile_m, patterns)

    def carved(self, surface: Material, size_m: float) -> Material:
        """Often with fine relief that no colour gives away, so that only shading tells of it."""
        (rng,) = self.rng.spawn(1)
        if rng.random() < 0.5:
            return surface
        relief = pick(rng, self.catalog.of("texture", "creases"))
        tile_m = size_m * log_uniform(rng, 0.8, 2.5)
        return replace(
            surface, bump=relief.file, bump_m=tile_m * log_uniform(rng, 0.015, 0.07), tile_m=tile_m
        )

    def solid(
        self,
        mesh: Mesh,
        position: object,
        size: object,
        surface: Material,
        yaw: float = 0.0,
        shell: bool = False,
    ) -> None:
        """Add a unit mesh at its true size, which textures are measured in."""
        sized = replace(mesh, vertices=mesh.vertices * np.asarray(size))
        self.parts.append(Part(sized, placed(position, yaw), surface, shell=shell))

    def claim(self, position: np.ndarray, half: np.ndarray) -> bool:
        if any((np.abs(position[:2] - at) < half + reach).all() for at, reach in self.footprints):
            return False
        self.footprints.append((position[:2], half))
        return True

    def furniture(self, *categories: str, small: bool) -> Asset | None:
        fitting = [
            asset
            for asset in self.catalog.of("furniture", *categories)
            if (max(asset.size_m) < 0.65) == small
            and max(asset.size_m) < 5 * sorted(asset.size_m)[1]
        ]
        return pick(self.rng, fitting) if fitting else None

    def thing(self, position: object, size_m: float, subject: bool = False) -> np.ndarray:
        """Add a model or a procedural prop whose longest side is `size_m`, and return its size."""
        rng = self.rng
        surface = self.surface(size_m, *PROP_PATTERNS)
        if rng.random() < 0.08:
            surface = replace(
                surface, color=pale(rng), metallic=1.0, roughness=rng.uniform(0.25, 0.6)
            )
        asset = self.furniture(*pick(rng, [(), (), (), ("Characters",)]), small=rng.random() < 0.65)
        yaw = rng.normal(0, 0.9)
        if asset and rng.random() < 0.6:
            size = np.array(asset.size_m) * size_m / max(asset.size_m)
            own = None if rng.random() < 0.75 else replace(surface, texture=None, bump=None)
            self.parts.append(Part(asset.file, placed(position, yaw, size), own, subject))
        else:
            size = np.r_[np.full(2, rng.uniform(0.35, 1)), rng.uniform(0.35, 1)]
            size *= size_m / size.max()
            self.solid(shapes.prop(rng), position, size, self.carved(surface, size_m), yaw)
            self.parts[-1] = replace(self.parts[-1], subject=subject)
        return size

    def stand(self, asset: Asset | None, position: np.ndarray, yaw: float) -> None:
        """Put a piece on the ground if there is room, with clutter on its top."""
        rng = self.rng
        size = np.array(asset.size_m) if asset else rng.uniform(0.4, 1.2, 3)
        world_from_part = placed(position, yaw, size)
        if not self.claim(position, 0.45 * np.abs(world_from_part[:2, :2]).sum(1)):
            return
        if asset:
            world_from_part[2, 3] += asset.elevation_m
            own = None if rng.random() < 0.85 else self.surface(1, None)
            self.parts.append(Part(asset.file, world_from_part, own))
        else:
            self.solid(shapes.box(), position, size, self.surface(1, *PROP_PATTERNS), yaw)
        self.sights.append(world_from_part[:3] @ [0, 0, 0.7, 1])
        top_m = asset.top_m if asset else size[2]
        if top_m and top_m < 1.3:
            for _ in range(rng.integers(5)):
                spot = np.r_[rng.uniform(-0.35, 0.35, 2), top_m / size[2], 1]
                self.thing(world_from_part[:3] @ spot, log_uniform(rng, 0.12, 0.5))


def _wall(
    stage: Set,
    world_from_wall: np.ndarray,
    yaw: float,
    length: float,
    height: float,
    surface: Material,
) -> None:
    """A wall along its own x, facing its own -y, with a window, pictures, shelves or a curtain."""
    rng = stage.rng

    def slab(
        x0: float,
        x1: float,
        z0: float,
        z1: float,
        thick: float,
        look: Material,
        mesh: Mesh | None = None,
        shell: bool = False,
    ) -> None:
        foot = world_from_wall[:3] @ [(x0 + x1) / 2, thick / 2 if shell else -thick / 2, z0, 1]
        stage.solid(mesh or shapes.box(), foot, (x1 - x0, thick, z1 - z0), look, yaw, shell)

    end, trim = length / 2, Material(pale(rng), 0.4)
    left = rng.uniform(-end + 0.3, end - 1.9)
    right = left + rng.uniform(0.8, 1.6)
    if rng.random() < 0.4:
        for x0, x1, z0, z1 in (
            (-end, left, 0, height),
            (right, end, 0, height),
            (left, right, 0, 0.9),
            (left, right, 2.1, height),
        ):
            slab(x0, x1, z0, z1, 0.15, surface, shell=True)
        for x in np.linspace(left, right, 3).tolist():
            slab(x - 0.025, x + 0.025, 0.9, 2.1, 0.04, trim, shell=True)
    else:
        slab(-end, end, 0, height, 0.15, surface, shell=True)
        for _ in range(rng.integers(4)):
            x, z, wide = rng.uniform(-end, end - 1), rng.uniform(1, 1.7), rng.uniform(0.3, 1)
            if rng.random() < 0.6:
                slab(
                    x,
                    x + wide,
                    z,
                    z + rng.uniform(0.3, 0.8),
                    rng.uniform(0.01, 0.05),
                    stage.surface(wide, "photo", "print", "patches"),
                )
            else:
                slab(x, x + wide, z, z + 0.03, 0.25, stage.surface(1, "wood", None))
                stage.thing(world_from_wall[:3] @ [x + wide / 2, -0.13, z + 0.03, 1], 0.25)
    if rng.random() < 0.3:
        slab(
            right - 0.2,
            right + rng.uniform(0.4, 1.2),
            0.1,
            height - 0.2,
            0.14,
            stage.surface(0.6, None, None, "weave", "patches"),
            shapes.drape(rng),
        )
    slab(-end, end, 0, 0.09, 0.015, trim)


def room(stage: Set) -> np.ndarray:
    """Furnish a room around the origin, open toward -y, and return its half sizes and height."""
    rng = stage.rng
    half_x, half_y, height = rng.uniform(1.6, 3.5), rng.uniform(1.5, 3), rng.uniform(2.4, 3.2)
    color = pale(rng) if rng.random() < 0.65 else paint(rng)
    plaster = material(
        rng,
        stage.catalog,
        1.5,
        [None] * 6 + ["mottle", "masonry", "masonry", "wood", "weave"],
        color,
    )
    stage.solid(
        shapes.box(), (0, 0, -0.1), (30, 30, 0.1), stage.surface(1.5, *FLOOR_PATTERNS), shell=True
    )
    if rng.random() < 0.6:
        stage.solid(
            shapes.box(),
            (0, 0, height),
            (2 * half_x, 2 * half_y, 0.1),
            Material(pale(rng), 0.9),
            shell=True,
        )
    stage.walls += [
        Wall(2, -1, 0),
        Wall(2, 1, height),
        Wall(1, 1, half_y),
        Wall(0, 1, half_x),
        Wall(0, -1, -half_x),
    ]
    sides = [(placed((0, half_y, 0)), 0.0, 2 * half_x)]
    sides += [
        (placed((-sign * half_x, 0, 0), sign * np.pi / 2), sign * np.pi / 2, 2 * half_y)
        for sign in (1, -1)
    ]
    theme = pick(rng, ROOMS)
    for world_from_wall, yaw, length in sides:
        _wall(stage, world_from_wall, yaw, length, height, plaster)
        for _ in range(rng.integers(5, 10)):
            asset = stage.furniture(
                pick(rng, [theme] * 4 + ["Lights", "Miscellaneous", "Doors and windows"]),
                small=False,
            )
            depth = asset.size_m[1] if asset else 1
            stage.stand(
                asset,
                world_from_wall[:3] @ [rng.uniform(-0.4, 0.4) * length, -depth / 2 - 0.02, 0, 1],
                yaw,
            )
    for _ in range(rng.integers(2, 7)):
        spot = np.r_[rng.uniform(-0.6, 0.6) * half_x, rng.uniform(-0.2, 0.5) * half_y, 0]
        stage.stand(
            stage.furniture(theme, "Living room", small=False), spot, rng.uniform(-np.pi, np.pi)
        )
    if rng.random() < 0.4:
        rug = stage.surface(1, "weave", "patches", "mottle")
        stage.solid(shapes.box(), (0, 0, 0), (half_x, half_y, 0.01), replace(rug, roughness=1.0))
    return np.array([half_x, half_y, height])


def backdrop(stage: Set, back_m: float, scale_m: float) -> None:
    """Seamless paper: white, black or coloured."""
    rng = stage.rng
    color = pick(rng, [pale(rng), vector(np.full(3, log_uniform(rng, 0.002, 0.06))), paint(rng)])
    paper = material(rng, stage.catalog, 3 * scale_m, [None, None, None, "mottle"], color)
    paper = replace(
        paper, roughness=rng.uniform(0.7, 1), specular=min(0.4, 4 * max(color)), bump=None
    )
    mesh = shapes.sweep(rng.uniform(0.05, 0.6) * back_m, back_m, 12 * scale_m)
    stage.parts.append(Part(mesh, placed(), paper, shell=True))
    stage.walls += [Wall(2, -1, 0), Wall(1, 1, back_m)]


def _building(stage: Set, position: np.ndarray) -> None:
    rng = stage.rng
    size, yaw = rng.uniform([4, 4, 2.6], [12, 8, 10]), rng.normal(0, 0.5)
    if not stage.claim(position, size[:2] / 2):
        return
    stage.solid(
        shapes.box(),
        position,
        size,
        stage.surface(2, None, "masonry", "masonry", "wood", "mottle"),
        yaw,
    )
    ridge = np.array(
        [[[x, y, 1 - abs(y) / 0.56] for x in (-0.54, 0.54)] for y in (-0.56, -0.001, 0.001, 0.56)]
    )
    roof = stage.surface(2, "masonry", "mottle")
    stage.solid(
        shapes.sheets(ridge),
        position + [0, 0, size[2]],
        size * [1, 1, rng.uniform(0.01, 0.4)],
        roof,
        yaw,
    )
    glass, sill = Material(vector(np.full(3, rng.uniform(0.01, 0.1))), 0.15), Material(pale(rng))
    for z in np.arange(0.9, size[2] - 1.5, 2.8):
        for x in np.arange(1.2 - size[0] / 2, size[0] / 2 - 0.8, 2.4):
            foot = placed(position, yaw)[:3] @ [x, -size[1] / 2, z, 1]
            stage.solid(shapes.box(), foot, (0.9, 0.04, 1.3), glass, yaw)
            stage.solid(shapes.box(), foot, (1.1, 0.25, 0.08), sill, yaw)


def outdoors(stage: Set) -> None:
    """Ground, buildings, plants and street furniture, mostly behind the origin."""
    rng = stage.rng
    soil = pick(
        rng,
        [(0.1, 0.18, 0.04), (0.12, 0.12, 0.12), (0.45, 0.36, 0.24), (0.3, 0.28, 0.26), pale(rng)],
    )
    ground = material(rng, stage.catalog, 2.5, ["mottle", "mottle", "mottle", "masonry"], soil)
    stage.parts.append(
        Part(shapes.terrain(rng), placed(), replace(ground, roughness=0.9), shell=True)
    )
    stage.walls.append(Wall(2, -1, 0))
    for _ in range(rng.integers(6)):
        _building(stage, np.r_[rng.uniform(-12, 12), rng.uniform(6, 18), 0])
    for _ in range(rng.integers(6, 13)):
        asset = stage.furniture(
            pick(rng, ["Exterior", "Exterior", "Vehicles", "Characters"]), small=False
        )
        stage.stand(
            asset, np.r_[rng.normal(0, 3), rng.uniform(0, 8), 0], rng.uniform(-np.pi, np.pi)
        )
    leaves = shapes.foliage(rng)
    for _ in range(rng.integers(7)):
        spot, size = np.r_[rng.normal(0, 8), rng.uniform(4, 20), 0], log_uniform(rng, 1.2, 7)
        green = Material(
            vector(np.array([rng.uniform(0.3, 1.1), 1, 0.25]) * rng.uniform(0.06, 0.25))
        )
        trunk = 0.3 * size if size > 2.5 else -0.2 * size
        stage.parts.append(
            Part(leaves, placed(spot + [0, 0, trunk], rng.uniform(0, 6), size), green)
        )
        stage.solid(
            shapes.box(),
            spot,
            (0.05 * size, 0.05 * size, trunk + 0.5 * size),
            Material((0.1, 0.07, 0.04)),
        )
