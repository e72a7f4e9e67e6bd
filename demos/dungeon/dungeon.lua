-- The level, which make_level.py builds. Export it again while the game runs, and the change appears.
local level = sinew.scene("dungeon.glb")
local dungeon = { level = level, map = sinew.navmesh{ from = level } }

sinew.gfx.environment{ bloom = 0.35, ambient = 0.4 }
sinew.physics.joint{ type = "hinge", a = level:get("Door").body, anchor = level:get("Hinge").position,
                     limits = { -1.6, 1.6 }, spring = { hertz = 0.3 } }

dungeon.sparks = sinew.particles{ color = "#ffd080", brightness = 4, blend = "additive", size = 0.04, speed = { 1, 4 },
                                  gravity = 1, lifetime = { 0.3, 0.8 }, stretch = 0.03 }

local torches = level:all{ kind = "torch" }
local brightness = torches[1].light.intensity
for _, torch in ipairs(torches) do
  sinew.particles{ position = torch.position - { 0, 0.1, 0 }, rate = 50, lifetime = { 0.25, 0.5 }, spread = 0.25,
                   speed = { 0.4, 0.9 }, radius = 0.04, size = 0.22, end_size = 0.05, color = "#ffa030",
                   end_color = "#ff300000", brightness = 3, blend = "additive" }
end

function dungeon.update()
  local time = sinew.time()
  for i, torch in ipairs(torches) do
    local flicker = 1 + 0.1 * math.sin(11 * time + 2 * i) * math.sin(4.3 * time + i)
    if torch.light.alive then torch.light.intensity = brightness * flicker end
  end
end

return dungeon
