"""The one place where scenes become Blender calls. Pictures and passes come back as arrays."""

import os
import zlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import OpenEXR
from mathutils import Matrix, Vector

from bench.render.spec import FIRST_FIXTURE_INDEX, Camera, Fixture, Lamp, Material, Mesh, Part, Sky

CONTENTS = ("objects", "meshes", "materials", "images", "lights", "cameras", "worlds")
DRAFT_SAMPLES = 8  # below this the better denoiser would be a third of the cost
LIGHT_PASSES = (
    "diffuse_direct",
    "diffuse_indirect",
    "diffuse_color",
    "glossy_direct",
    "glossy_indirect",
    "glossy_color",
)


def _record(tree: Any) -> None:
    """Send a material's colour, roughness, subject flag and coverage to output passes."""
    shader, nodes = tree.nodes["Principled BSDF"], tree.nodes
    albedo, surface, packed = (
        nodes.new("ShaderNodeOutputAOV"),
        nodes.new("ShaderNodeOutputAOV"),
        nodes.new("ShaderNodeCombineXYZ"),
    )
    albedo.aov_name, surface.aov_name = "albedo", "surface"
    base = shader.inputs["Base Color"]
    albedo.inputs["Color"].default_value = base.default_value
    if base.links:
        tree.links.new(base.links[0].from_socket, albedo.inputs["Color"])
    packed.inputs[0].default_value, packed.inputs[2].default_value = (
        shader.inputs["Roughness"].default_value,
        1,
    )
    tree.links.new(nodes.new("ShaderNodeObjectInfo").outputs["Object Index"], packed.inputs[1])
    tree.links.new(packed.outputs[0], surface.inputs["Color"])


def _let_light_through(tree: Any, spec: Material) -> None:
    """Shadow rays pass straight through a shade, which is far less noisy than scattering them."""
    nodes, link = tree.nodes, tree.links.new

    def mixed(share: Any, first: Any, kind: str, color: tuple[float, ...]) -> Any:
        mix, second = nodes.new("ShaderNodeMixShader"), nodes.new(kind)
        second.inputs["Color"].default_value = (*color, 1)
        if isinstance(share, float):
            mix.inputs[0].default_value = share
        else:
            link(share, mix.inputs[0])
        link(first, mix.inputs[1])
        link(second.outputs[0], mix.inputs[2])
        return mix.outputs[0]

    shader = nodes["Principled BSDF"].outputs[0]
    shader = mixed(0.3 * spec.translucency, shader, "ShaderNodeBsdfTranslucent", spec.color)
    shader = mixed(spec.clearness, shader, "ShaderNodeBsdfTransparent", (1, 1, 1))
    passing = tuple(spec.translucency * c + spec.leak + spec.clearness for c in spec.color)
    is_shadow = nodes.new("ShaderNodeLightPath").outputs["Is Shadow Ray"]
    shader = mixed(is_shadow, shader, "ShaderNodeBsdfTransparent", passing)
    link(shader, nodes["Material Output"].inputs["Surface"])


def _make_opaque(material: Any, rng: np.random.Generator) -> None:
    """OBJ files carry no usable roughness, and glass has no single depth."""
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    gain = 0.15 if inputs["Alpha"].default_value < 0.7 else 0.85
    inputs["Base Color"].default_value = (
        *(0.01 + gain * c for c in inputs["Base Color"].default_value[:3]),
        1,
    )
    values = {
        "Alpha": 1,
        "Metallic": 0,
        "Transmission Weight": 0,
        "Emission Strength": 0,
        "IOR": 1.45,
        "Specular IOR Level": 0.4,
    }
    for name, value in (values | {"Roughness": rng.uniform(0.2, 0.9)}).items():
        inputs[name].default_value = value
        for link in list(inputs[name].links):
            material.node_tree.links.remove(link)
    for link in list(inputs["Base Color"].links):
        if not Path(link.from_node.image.filepath).exists():  # Cycles would paint it pink
            material.node_tree.links.remove(link)
    _record(material.node_tree)


class Scene:
    """One loaded scene. RELIGHT_CYCLES_DEVICE picks a GPU backend such as CUDA, OPTIX or METAL."""

    def __init__(
        self, assets: Path, scratch: Path, samples: int, threads: int, denoise: bool
    ) -> None:
        # Emptied rather than reset, so that Cycles keeps its device and kernels between scenes.
        bpy.data.batch_remove([block for kind in CONTENTS for block in getattr(bpy.data, kind)])
        self.assets, self.scene = assets.resolve(), bpy.context.scene
        self.furniture: dict[str, tuple[Any, np.ndarray]] = {}
        self.placed: list[tuple[Any, Part]] = []
        self.switches: dict[Lamp, Any] = {}
        self.glows: list[tuple[Fixture, Any, float]] = []
        self._configure(scratch, samples, threads, denoise)
        self.camera = self._link(bpy.data.cameras.new("camera"))
        self.camera.data.clip_start, self.camera.data.clip_end = 0.005, 5000
        self.scene.camera = self.camera
        world = self.scene.world = bpy.data.worlds.new("world")
        world.cycles.sampling_method, world.cycles.sample_map_resolution = "MANUAL", 256
        tree = world.node_tree
        self.background = tree.nodes["Background"]
        self.environment, self.turn = (
            tree.nodes.new("ShaderNodeTexEnvironment"),
            tree.nodes.new("ShaderNodeMapping"),
        )
        tree.links.new(
            tree.nodes.new("ShaderNodeTexCoord").outputs["Generated"], self.turn.inputs[0]
        )
        tree.links.new(self.turn.outputs[0], self.environment.inputs[0])
        tree.links.new(self.environment.outputs[0], self.background.inputs[0])

    def _configure(self, scratch: Path, samples: int, threads: int, denoise: bool) -> None:
        render, cycles, layer = self.scene.render, self.scene.cycles, self.scene.view_layers[0]
        render.engine, render.use_persistent_data = "CYCLES", True
        render.threads_mode, render.threads = "FIXED", threads
        render.use_compositing = render.use_sequencer = False
        render.image_settings.media_type = "MULTI_LAYER_IMAGE"
        render.image_settings.exr_codec, render.filepath = "NONE", str(scratch / "picture.exr")
        cycles.samples, cycles.use_adaptive_sampling, cycles.use_light_tree = samples, False, False
        cycles.max_bounces, cycles.diffuse_bounces, cycles.glossy_bounces = 4, 3, 2
        cycles.caustics_reflective = cycles.caustics_refractive = False
        cycles.sample_clamp_indirect, cycles.filter_width = 0, 1.2
        cycles.use_denoising, cycles.denoising_prefilter = denoise, "FAST"
        cycles.denoising_quality = "FAST" if samples < DRAFT_SAMPLES else "BALANCED"
        if backend := os.environ.get("RELIGHT_CYCLES_DEVICE"):
            preferences = bpy.context.preferences.addons["cycles"].preferences
            preferences.compute_device_type = backend
            for device in preferences.get_devices_for_type(backend):
                device.use = device.type == backend
            cycles.device, cycles.denoising_use_gpu = "GPU", True
        layer.use_pass_z = layer.use_pass_normal = True
        layer.use_pass_object_index, layer.pass_alpha_threshold = False, 0.5
        for name in ("albedo", "surface")[len(layer.aovs) :]:
            layer.aovs.add().name = name

    def _link(self, data: Any) -> Any:
        thing = bpy.data.objects.new(data.name, data)
        self.scene.collection.objects.link(thing)
        return thing

    def _image(self, file: str) -> Any:
        return bpy.data.images.load(str(self.assets / file), check_existing=True)

    def _material(self, spec: Material, vertex_colors: bool) -> Any:
        material = bpy.data.materials.new("material")
        nodes, link = material.node_tree.nodes, material.node_tree.links.new
        inputs = nodes["Principled BSDF"].inputs
        inputs["Base Color"].default_value = (*spec.color, 1)
        inputs["Roughness"].default_value, inputs["Metallic"].default_value = (
            spec.roughness,
            spec.metallic,
        )
        inputs["Specular IOR Level"].default_value = spec.specular

        def times(socket: Any, factor: tuple[float, ...]) -> Any:
            product = nodes.new("ShaderNodeVectorMath")
            product.operation, product.inputs[1].default_value = "MULTIPLY", factor
            link(socket, product.inputs[0])
            return product.outputs[0]

        def tiled(file: str) -> Any:
            texture = nodes.new("ShaderNodeTexImage")
            texture.image, texture.projection = self._image(file), "BOX"
            link(
                times(nodes.new("ShaderNodeTexCoord").outputs["Object"], (1 / spec.tile_m,) * 3),
                texture.inputs[0],
            )
            return texture.outputs["Color"]

        if vertex_colors:
            link(
                times(nodes.new("ShaderNodeVertexColor").outputs["Color"], spec.color),
                inputs["Base Color"],
            )
        elif spec.texture:
            link(times(tiled(spec.texture), spec.color), inputs["Base Color"])
        if spec.bump:
            bump = nodes.new("ShaderNodeBump")
            bump.inputs["Distance"].default_value = spec.bump_m
            link(tiled(spec.bump), bump.inputs["Height"])
            link(bump.outputs[0], inputs["Normal"])
        if spec.picture:
            link(tiled(spec.picture), inputs["Emission Color"])
        if spec.translucency or spec.leak or spec.clearness:
            _let_light_through(material.node_tree, spec)
        _record(material.node_tree)
        return material

    def _mesh(self, spec: Mesh) -> Any:
        mesh = bpy.data.meshes.new("mesh")
        mesh.vertices.add(len(spec.vertices))
        mesh.vertices.foreach_set("co", spec.vertices.astype(np.float32).ravel())
        mesh.loops.add(spec.triangles.size)
        mesh.loops.foreach_set("vertex_index", spec.triangles.astype(np.int32).ravel())
        mesh.polygons.add(len(spec.triangles))
        mesh.polygons.foreach_set(
            "loop_start", np.arange(0, spec.triangles.size, 3, dtype=np.int32)
        )
        if spec.colors is not None:
            colors = mesh.color_attributes.new("color", "FLOAT_COLOR", "POINT")
            colors.data.foreach_set(
                "color", np.c_[spec.colors, np.ones(len(spec.colors))].astype(np.float32).ravel()
            )
            mesh.color_attributes.render_color_index = 0
        mesh.materials.append(None)
        mesh.update(calc_edges=True)
        return mesh

    def _furniture(self, file: str) -> tuple[Any, np.ndarray]:
        """A file's mesh, and the matrix that fits it to the unit cube."""
        if file not in self.furniture:
            bpy.ops.wm.obj_import(filepath=str(self.assets / file), use_split_objects=False)
            imported = bpy.context.selected_objects[0]
            mesh, upright = imported.data, np.array(imported.matrix_world)
            corners = np.array(imported.bound_box) @ upright[:3, :3].T
            bpy.data.objects.remove(imported)
            if not mesh.materials:
                mesh.materials.append(bpy.data.materials.new("material"))
            rng = np.random.default_rng(zlib.crc32(file.encode()))
            for material in filter(None, mesh.materials):
                _make_opaque(material, rng)
            size = np.ptp(corners, axis=0).clip(1e-6)
            fit = np.diag(np.r_[1 / size, 1])
            fit[:3, 3] = -corners.min(0) / size - [0.5, 0.5, 0]
            self.furniture[file] = mesh, fit @ upright
        return self.furniture[file]

    def add(self, parts: tuple[Part, ...]) -> None:
        materials: dict[tuple[Material, bool], Any] = {}
        for part in parts:
            source = part.source
            mesh, fit = (
                self._furniture(source)
                if isinstance(source, str)
                else (self._mesh(source), np.eye(4))
            )
            # Cycles rebuilds the BVH of every mesh used only once whenever a light changes. A
            # second use that no ray of ours can hit makes it an instance, whose BVH is kept.
            thing, twin = self._link(mesh), self._link(mesh)
            for ray in ("camera", "diffuse", "glossy", "transmission", "shadow"):
                setattr(twin, f"visible_{ray}", False)
            twin.location.z = -1e4
            thing.matrix_world, thing.pass_index = (
                Matrix(part.world_from_part @ fit),
                int(part.subject),
            )
            if part.material:
                key = part.material, isinstance(source, Mesh) and source.colors is not None
                materials[key] = materials.get(key) or self._material(*key)
                for slot in (*thing.material_slots, *twin.material_slots):
                    slot.link = "OBJECT"
                    slot.material = materials[key]
            self.placed.append((thing, part))

    def install(self, fixtures: tuple[Fixture, ...]) -> None:
        """Add visible lamps, switched off. The "Object Index" pass tells them apart."""
        layer = self.scene.view_layers[0]
        for index, fixture in enumerate(fixtures, FIRST_FIXTURE_INDEX):
            layer.use_pass_object_index, layer.pass_alpha_threshold = True, 0
            self.hang(*fixture.bulbs)
            for part in fixture.parts:
                self.add((part,))
                thing = self.placed[-1][0]
                # Bounces that chanced on something so bright would be fireflies.
                thing.pass_index, thing.visible_diffuse, thing.visible_glossy = index, False, False
                if part.material and part.material.glow:
                    material, thing.visible_shadow = thing.material_slots[0].material, False
                    material.cycles.emission_sampling = "NONE"
                    switch = material.node_tree.nodes["Principled BSDF"].inputs["Emission Strength"]
                    self.glows.append((fixture, switch, part.material.glow))

    def hang(self, *lamps: Lamp | None) -> None:
        """Put lamps in place, for `shoot` to switch on.

        Cycles packs all geometry again whenever a lamp moves, but not when a shader's value
        changes. So hanging a scene's lamps together saves that cost on all pictures but the first.
        """
        for lamp in lamps:
            if lamp is None or lamp in self.switches:
                continue
            light = bpy.data.lights.new("lamp", lamp.kind)
            light.energy, light.color, light.use_nodes = lamp.watts, lamp.color, True
            # Only sampled directly: the shell would stop rays that bounce toward the lamp.
            light.cycles.use_multiple_importance_sampling = False
            thing = self._link(light)
            thing.location, thing.visible_camera = lamp.position, False
            if lamp.facing:
                thing.rotation_euler = Vector(lamp.facing).to_track_quat("-Z", "Y").to_euler()
            if lamp.kind == "AREA":
                light.shape, (light.size, light.size_y) = "RECTANGLE", lamp.size_m
            elif lamp.kind == "SUN":
                light.angle = lamp.sun_radians
            else:
                light.shadow_soft_size, light.use_soft_falloff = lamp.radius_m, False
            if lamp.on_subject is not None:
                receivers = thing.light_linking.receiver_collection = bpy.data.collections.new(
                    "lit"
                )
                for each, part in self.placed:
                    if part.subject == lamp.on_subject:
                        receivers.objects.link(each)
            if lamp.cone:
                light.spot_size, light.spot_blend = lamp.cone
            self.switches[lamp] = light.node_tree.nodes["Emission"].inputs["Strength"]

    def _light(self, sky: Sky | None, lamp: Lamp | Fixture | None) -> None:
        strength = self.background.inputs["Strength"]
        if strength.default_value != float(sky is not None):
            strength.default_value = float(sky is not None)
        is_closed = sky is not None or isinstance(lamp, Fixture)
        for thing, part in self.placed:
            if part.shell and thing.visible_shadow != is_closed:
                thing.visible_shadow = is_closed
        if sky:
            # One image reads each map in turn, since a new image also repacks all geometry.
            if not self.environment.image:
                self.environment.image = self._image(sky.map)
            self.environment.image.filepath = str(self.assets / sky.map)
            self.turn.inputs["Rotation"].default_value[2] = sky.yaw_radians
        bulbs = lamp.bulbs if isinstance(lamp, Fixture) else (lamp,)
        self.hang(*bulbs)
        settings = [(switch, float(hung in bulbs)) for hung, switch in self.switches.items()]
        settings += [(switch, glow * (owner is lamp)) for owner, switch, glow in self.glows]
        for switch, value in settings:
            if switch.default_value != value:
                switch.default_value = value

    def shoot(
        self,
        camera: Camera,
        sky: Sky | None = None,
        lamp: Lamp | Fixture | None = None,
        lobes: bool = False,
    ) -> dict[str, np.ndarray]:
        """The passes of one picture by Blender's names, with LIGHT_PASSES if `lobes`."""
        render, layer = self.scene.render, self.scene.view_layers[0]
        if layer.use_pass_diffuse_color != lobes:
            for name in LIGHT_PASSES:
                setattr(layer, f"use_pass_{name}", lobes)
        if (render.resolution_x, render.resolution_y) != (camera.width, camera.height):
            render.resolution_x, render.resolution_y = camera.width, camera.height
        self.camera.matrix_world = Matrix(camera.world_from_camera)
        if camera.fov_degrees == 360:
            self.camera.data.type, self.camera.data.panorama_type = "PANO", "EQUIRECTANGULAR"
        else:
            self.camera.data.type, self.camera.data.angle = "PERSP", np.radians(camera.fov_degrees)
        self._light(sky, lamp)
        bpy.ops.render.render(write_still=True)
        passes = {}
        for part in OpenEXR.File(render.filepath, separate_channels=True).parts:
            planes = {
                name.rpartition(".")[2]: channel.pixels for name, channel in part.channels.items()
            }
            order = next(order for order in ("RGB", "XYZ", "Z", "X") if set(order) <= set(planes))
            passes[part.name().partition(".")[2]] = np.stack([planes[axis] for axis in order], -1)
        return passes
