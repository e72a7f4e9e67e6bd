-- The player's character.
local steering = require("sinew.steering")
local crates, fighter, game = require("crates"), require("fighter"), require("game")
local input, vec3 = sinew.input, sinew.vec3

local RUN_SPEED, ACCELERATION, JUMP_SPEED, HEALTH = 4.5, 30, 5.2, 8
local AIM_RANGE, THROW_RANGE = 2.2, 9

local hero = {}

---@return sinew.Character
function hero.spawn()
  local self = fighter.new{ name = "hero", position = game.checkpoint, yaw = math.pi, health = HEALTH }
  self.data.pace = vec3(0, 0, 0)
  sinew.camera.follow(self, { distance = 6, pitch = -0.45 })
  return self
end

---@param self sinew.Character
---@param range number
---@return sinew.Character?
local function nearest_enemy(self, range)
  local nearest
  for _, enemy in ipairs(game.enemies) do
    local distance = enemy.position:distance(self.position)
    if distance < range and fighter.is_standing(enemy) then nearest, range = enemy, distance end
  end
  return nearest
end

---@param self sinew.Character
local function use_hands(self)
  if self.data.carried and (input.pressed("attack") or input.pressed("grab")) then
    local target = nearest_enemy(self, THROW_RANGE)
    crates.throw(self, target and target:joint("chest") or self.position + self.rotation * vec3(0, 0.5, 6))
  elseif input.pressed("attack") then
    self:trigger("attack", 0.3) -- a press that comes a little early still counts
  elseif input.pressed("grab") and self.state == "move" then
    crates.pick_up(self)
  end
end

---@param self sinew.Character
---@param dt number
function hero.update(self, dt)
  local is_free = self.state == "move" or self.state == "air"
  local controlled = game.mode == "playing" and fighter.is_standing(self)
  local wanted = controlled and is_free and sinew.camera.on_ground(input.vector("move")) * RUN_SPEED or vec3(0, 0, 0)
  self.data.pace = steering.approach(self.data.pace, wanted, ACCELERATION * dt)
  self.params.speed = self.data.pace:length()
  if not is_free then crates.drop(self) end
  if not controlled then return end

  self:move(self.data.pace)
  self:face(wanted, 12)
  if is_free and self.grounded and input.pressed("jump") then self:jump(JUMP_SPEED) end
  use_hands(self)
  crates.hold(self, dt)
  local target = fighter.ATTACKS[self.state] and nearest_enemy(self, AIM_RANGE)
  if target then fighter.close_in(self, target.position) end
  fighter.strike(self)
end

return hero
