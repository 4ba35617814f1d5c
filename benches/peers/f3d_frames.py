"""Prints the CPU seconds of one F3D frame at 1200x720, with its effects off and then on."""
import sys
import time

import f3d

FRAMES = 5

for has_effects in (False, True):
    engine = f3d.Engine.create(offscreen=True)
    for name in ("effect.ambient_occlusion", "effect.tone_mapping", "grid.enable"):
        engine.options["render." + name] = has_effects
    engine.options["render.effect.antialiasing.mode"] = "fxaa" if has_effects else "none"
    engine.window.size = (1200, 720)
    engine.scene.add(sys.argv[1])
    engine.window.render_to_image()
    start = time.process_time()
    for _ in range(FRAMES):
        engine.window.camera.azimuth(3)
        engine.window.render_to_image()
    print("\nseconds", (time.process_time() - start) / FRAMES)
