-- The time that a character takes in each tick: steady with and without balance, staggering, and as a whole powered
-- ragdoll. Each kind is 64 mannequins for a second. The last two are pushed at its start.
local physics, vec3 = sinew.physics, sinew.vec3

local COUNT, TICKS, ROUNDS, PUSH = 64, 60, 5, 120

local KINDS = {
  { name = "animated" },
  { name = "balancing, steady", balance = true },
  { name = "whole powered ragdoll", is_pushed = true, is_ragdoll = true },
  { name = "staggering", balance = true, is_pushed = true },
}

physics.body{ type = "static", shape = physics.box(200, 1, 200), position = { 0, -0.5, 0 } }

---@return number microseconds for each character and tick
local function measure(kind)
  local heroes = {}
  for i = 1, COUNT do
    heroes[i] = sinew.character{ model = require("sinew.mannequin"), feet = true, balance = kind.balance,
                                 position = { i % 8 * 6, 0, i // 8 * 6 } }
    heroes[i]:play("idle")
  end
  sinew.wait(0.1)
  local start, first = os.clock(), sinew.tick()
  for i, hero in ipairs(heroes) do
    if kind.is_ragdoll then hero:ragdoll{ strength = 1 } end
    if kind.is_pushed then hero:apply_impulse(vec3(math.sin(i), 0, math.cos(i)) * PUSH, (hero:joint("chest"))) end
  end
  sinew.wait(TICKS / 60)
  local seconds, ticks = os.clock() - start, sinew.tick() - first
  for _, hero in ipairs(heroes) do hero:destroy() end
  return 1e6 * seconds / (COUNT * ticks)
end

function sinew.load()
  sinew.task(function()
    local best = {}
    for _ = 1, ROUNDS do
      for i, kind in ipairs(KINDS) do best[i] = math.min(best[i] or math.huge, measure(kind)) end
    end
    print("| character | processor time for each tick, µs |")
    print("| --- | --- |")
    for i, kind in ipairs(KINDS) do print(("| %s | %.1f |"):format(kind.name, best[i])) end
    print(("\nA stagger costs %.2f times a whole powered ragdoll."):format(best[4] / best[3]))
    sinew.quit()
  end)
end
