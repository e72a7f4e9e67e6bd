-- 200 agents cross a town of 64 blocks to random places, and a tenth of them chase another. Their characters have a
-- machine, a controller and planted feet. The agents' time is that of the scripts, which do next to nothing else.
local physics = sinew.physics

local COUNT, WARM_UP, TICKS = 200, 60, 600

local moves = sinew.state_machine("walker", { start = "move", states = { move = { clip = "run" } } })
local totals, arrivals, bake_seconds = { script_ms = 0, animation_ms = 0, physics_ms = 0 }, 0, 0

local function crossroads() return { math.random(-4, 4) * 7 + math.random() - 0.5, 0, math.random(-4, 4) * 7 } end

function sinew.load()
  local town = { physics.body{ type = "static", shape = physics.box(62, 1, 62), position = { 0, -0.5, 0 } } }
  for i = 0, 63 do
    town[#town + 1] = physics.body{ type = "static", shape = physics.box(3.5, 1.5, 3.5),
      position = { i % 8 * 7 - 24.5, 0.75, i // 8 * 7 - 24.5 }, rotation = sinew.quat.euler(0.3 * math.random(), 0, 0) }
  end
  local start = os.clock()
  local map, leader = sinew.navmesh{ from = town }, nil
  bake_seconds = os.clock() - start
  for i = 0, COUNT - 1 do
    local character = sinew.character{ model = require("sinew.mannequin"), machine = moves, feet = true,
                                       position = { i % 8 * 7 - 28, 0, i // 8 * 2.2 - 27 } }
    local agent = map:agent(character, { goal = i % 10 == 9 and leader or crossroads() })
    leader = character
    if i % 10 ~= 9 then
      agent:on("arrive", function(self) self.goal, arrivals = crossroads(), arrivals + 1 end)
    end
  end
end

function sinew.update()
  local stats = sinew.tick() > WARM_UP and sinew.stats()
  for key in pairs(stats and totals or {}) do totals[key] = totals[key] + stats[key] / TICKS end
  if sinew.tick() < WARM_UP + TICKS then return end
  print(("%d agents: %.3f ms a tick. Their characters: %.3f ms, and %.3f ms of physics. %d arrivals."):format(
    COUNT, totals.script_ms, totals.animation_ms, totals.physics_ms, arrivals))
  print(("Baking the mesh, or reading it from the cache: %.0f ms."):format(1000 * bake_seconds))
  sinew.quit()
end
