-- Plays the game through the same inputs as a player: sinew demo brawler -- bot
local steering = require("sinew.steering")
local fighter, game = require("fighter"), require("game")
local input, vec3 = sinew.input, sinew.vec3

local GAP_NEAR, GAP_FAR = -8, -16

local bot = {}

local function tap(action)
  if sinew.tick() % 12 == 0 then input.press(action) end
end

---@param point sinew.Vec3
---@param distance number how far short to stop
---@return boolean # whether it is there
local function go_to(point, distance)
  local way = steering.arrive(game.hero.position, point, 4, distance) / 4
  input.set("move", way:dot(sinew.camera.on_ground(1, 0)), way:dot(sinew.camera.on_ground(0, 1)))
  return steering.offset(game.hero.position, point):length() < distance + 0.3
end

---@generic T: sinew.Character|sinew.Body
---@param things T[]
---@return T?
local function nearest(things)
  local found, least = nil, math.huge
  for _, thing in ipairs(things) do
    local distance = thing.position:distance(game.hero.position)
    if distance < least then found, least = thing, distance end
  end
  return found
end

local function yard_of(position) return position.z > GAP_NEAR and 1 or position.z < GAP_FAR and 2 or nil end

---@param yard integer?
local function cross_to(yard)
  local hero, way = game.hero, yard == 1 and 1 or -1
  local from, to = way < 0 and GAP_NEAR or GAP_FAR, way < 0 and GAP_FAR or GAP_NEAR
  local deck = sinew.physics.overlap(sinew.physics.box(1, 0.2, 7), { 0, -0.3, (from + to) / 2 })
  for _, ferry in ipairs(deck) do
    if ferry.name == "ferry" then
      local docked = ferry.velocity:length() == 0
      if yard_of(hero.position) then
        local ready = docked and math.abs(ferry.position.z - from) < 2 and math.abs(hero.position.x) < 0.7
        go_to(ready and ferry.position or vec3(0, 0, from - way * 0.6), 0)
      else
        go_to(docked and math.abs(ferry.position.z - to) < 2 and vec3(0, 0, to + way * 2) or ferry.position, 0)
      end
    end
  end
end

local function fight(enemy)
  local hero, crate = game.hero, nearest(game.crates)
  local gap = enemy.position:distance(hero.position)
  if hero.data.carried then
    if go_to(enemy.position, 4) then tap("grab") end
  elseif crate and gap > 4 and yard_of(crate.position) == yard_of(hero.position) and crate.position.y < 0.5
    and crate.position:distance(hero.position) < gap then
    if go_to(crate.position, 0.7) then tap("grab") end
  elseif go_to(enemy.position, 1.2) and fighter.is_standing(enemy) then
    tap("attack")
  end
end

---Call it once a tick. It starts a new game whenever one ends.
function bot.update()
  for _, action in ipairs{ "attack", "grab", "return" } do input.release(action) end
  input.set("move", 0, 0)
  local enemy = nearest(game.enemies)
  if game.mode ~= "playing" then
    if game.mode ~= "paused" and sinew.tick() % 120 == 0 then input.press("return") end
  elseif enemy and yard_of(enemy.position) then
    local in_reach = yard_of(enemy.position) == yard_of(game.hero.position)
    if in_reach then fight(enemy) else cross_to(yard_of(game.enemies[1].position)) end
  end
end

return bot
