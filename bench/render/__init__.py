"""The render stage. Scenes are plain data, and only `blender` turns them into bpy calls."""
