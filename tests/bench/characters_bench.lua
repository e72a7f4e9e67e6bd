-- 500 characters with a machine, a controller and planted feet walk and run over hills. Every tenth is a powered
-- ragdoll: from the spine up, or with `-- whole`, all of it.
local physics, vec3 = sinew.physics, sinew.vec3

local COUNT, WARM_UP, TICKS = 500, 120, 600

local function height_at(x, z)
  return 0.9 * math.sin(0.31 * x) * math.cos(0.23 * z) + 0.12 * math.sin(1.3 * x + 0.9 * z)
end

local moves = sinew.state_machine("walker", {
  params = { speed = 0 },
  start = "move",
  states = {
    move = { blend = { by = "speed", { 0, "idle" }, { 1.4, "walk" }, { 4.5, "run" } } },
    air = { clip = "fall" },
  },
  transitions = {
    { from = "move", to = "air", when = function(self) return not self.grounded end },
    { from = "air", to = "move", when = function(self) return self.grounded end },
  },
})

local walkers, ticks, parts = {}, {}, { animation_ms = 0, physics_ms = 0, script_ms = 0 }

function sinew.load(args)
  local rows = {}
  for z = -80, 80 do
    rows[#rows + 1] = {}
    for x = -80, 80 do rows[#rows][x + 81] = height_at(x, z) end
  end
  physics.body{ type = "static", shape = physics.heightfield{ heights = rows, cell = 1 } }
  for i = 0, COUNT - 1 do
    local x, z = i % 25 * 4 - 48, i // 25 * 4 - 38
    local walker = sinew.character{ model = require("sinew.mannequin"), machine = moves, feet = true,
                                    position = { x, height_at(x, z) + 0.1, z } }
    if i % 10 == 0 then walker:ragdoll{ strength = 1, root = args[1] ~= "whole" and "spine" or nil } end
    walkers[i + 1] = { character = walker, speed = 0.8 + 3.7 * math.random(), heading = 2 * math.pi * math.random() }
    walker.params.speed = walkers[i + 1].speed
  end
end

local function resident_mib()
  local status = io.open("/proc/self/status")
  if not status then return 0 / 0 end
  local kib = status:read("a"):match("VmHWM:%s*(%d+)")
  status:close()
  return kib / 1024
end

local function report()
  table.sort(ticks)
  print("| characters | ragdolls | median tick, ms | 95th percentile | animation | physics | scripts | peak MiB |")
  print("| --- | --- | --- | --- | --- | --- | --- | --- |")
  print(("| %d | %d | %.2f | %.2f | %.2f | %.2f | %.2f | %.1f |"):format(COUNT, COUNT // 10, ticks[TICKS // 2],
    ticks[TICKS * 95 // 100], parts.animation_ms / TICKS, parts.physics_ms / TICKS, parts.script_ms / TICKS,
    resident_mib()))
end

function sinew.update(dt)
  for _, walker in ipairs(walkers) do
    walker.heading = walker.heading + 0.5 * dt
    local velocity = vec3(math.sin(walker.heading) * walker.speed, 0, math.cos(walker.heading) * walker.speed)
    walker.character:move(velocity)
    walker.character:face(velocity, 10)
  end
  if sinew.tick() <= WARM_UP then return end
  local stats, total = sinew.stats(), 0
  for part, sum in pairs(parts) do parts[part], total = sum + stats[part], total + stats[part] end
  ticks[#ticks + 1] = total
  if #ticks == TICKS then
    report()
    sinew.quit()
  end
end
