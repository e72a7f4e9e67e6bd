-- Guards wait until the hero is near, and then hunt: through the door, up the stairs and off the gallery.
local dungeon, boxer = require("dungeon"), require("boxer")

local HEARING, SPEED, SECONDS_BETWEEN_BLOWS = 11, 2.4, 2

local guards = { all = {} }

---@param node sinew.SceneNode
function guards.spawn(node)
  local guard = boxer.new(node, "#e8845a")
  guard.data.agent, guard.data.next_blow = dungeon.map:agent(guard, { speed = SPEED }), 0
  table.insert(guards.all, guard)
end

---@param hero sinew.Character
function guards.update(hero)
  for _, guard in ipairs(guards.all) do
    local data = guard.data
    data.is_awake = data.is_awake or guard.position:distance(hero.position) < HEARING
    local can_hunt = data.is_awake and guard.state == "move" and guard.stance == "steady"
    data.agent.goal = can_hunt and hero.stance ~= "down" and hero or nil
    if data.agent.state == "arrived" then
      guard:face(hero.position - guard.position, 8)
      if sinew.time() > data.next_blow then
        guard:trigger("punch")
        data.next_blow = sinew.time() + SECONDS_BETWEEN_BLOWS
      end
    end
    boxer.update(guard, { hero })
  end
end

return guards
