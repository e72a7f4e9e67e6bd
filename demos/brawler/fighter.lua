-- What the hero and the enemies have in common: their moves, dealing blows and taking them.
local steering, timer = require("sinew.steering"), require("sinew.timer")
local game = require("game")
local physics, vec3 = sinew.physics, sinew.vec3

-- A blow lands between `from` and `to`, in seconds of its state. The push is in newton seconds.
local ATTACKS = {
  jab = { joint = "hand_l", from = 0.1, to = 0.2, damage = 1, push = 35 },
  cross = { joint = "hand_r", from = 0.2, to = 0.34, damage = 1, push = 55 },
  kick = { joint = "foot_r", from = 0.26, to = 0.42, damage = 2, push = 330 }, -- edit me: try a push of 900
}
local HIT_STOP = 0.06
local FIST = physics.sphere(0.3)

local function swing(self)
  self.data.struck = {}
  game.sound("swing", self.position)
end

local function is_falling(self) return not self.grounded and math.abs(self.velocity.y) > 2 end
local function can_rise(self) return self.data.health > 0 and (self.settled or self.state_time > 3) end

local MOVES = sinew.state_machine("fighter", {
  params = { speed = 0 },
  start = "move",
  states = {
    move = { blend = { by = "speed", smoothing = 0.15, { 0, "idle" }, { 1.4, "walk" }, { 4.5, "run" } } },
    air = { clip = "fall" },
    jab = { clip = "jab", on_enter = swing },
    cross = { clip = "punch", on_enter = swing },
    kick = { clip = "kick", on_enter = swing },
    stagger = { clip = "hit", speed = 1.2 },
    falling = { clip = "idle" }, -- balance braces it
    down = { ragdoll = { strength = 0 } },
    get_up = { get_up = { face_up = "get_up_back", face_down = "get_up_front" }, speed = 1.4 },
  },
  transitions = {
    { from = "*", to = "down", trigger = "floor" },
    { from = "*", except = "down", to = "falling", when = function(self) return self.stance == "falling" end },
    { from = "*", to = "down", when = function(self) return self.stance == "down" end, fade = 0.3 },
    { from = { "move", "jab", "cross", "kick", "stagger" }, to = "stagger", trigger = "stagger", fade = 0.05 },
    { from = "down", to = "get_up", when = can_rise, fade = 0.4 },
    { from = "move", to = "jab", trigger = "attack", fade = 0.08, mode = "inertial" },
    { from = "jab", to = "cross", trigger = "attack", window = { 0.22, 0.55 }, mode = "inertial" },
    { from = "cross", to = "kick", trigger = "attack", window = { 0.38, 0.7 }, mode = "inertial" },
    { from = "move", to = "cross", trigger = "throw", fade = 0.08 },
    { from = { "jab", "cross", "kick", "stagger", "get_up" }, to = "move", at_end = true },
    { from = "move", to = "air", when = is_falling },
    { from = "air", to = "move", when = function(self) return self.grounded end },
  },
})

local fighter = { ATTACKS = ATTACKS }

---@param options table name, position, yaw, color and scale, as for a character; and health
---@return sinew.Character
function fighter.new(options)
  return sinew.character{
    name = options.name, model = require("sinew.mannequin"), machine = MOVES, feet = true, balance = true,
    position = options.position, yaw = options.yaw, color = options.color, scale = options.scale,
    data = { health = options.health, full_health = options.health, struck = {} },
  }
end

---@param self sinew.Character
---@return boolean
function fighter.is_standing(self)
  return self.data.health > 0 and self.state ~= "falling" and self.state ~= "down" and self.state ~= "get_up"
end

---@param self sinew.Character
---@param damage integer
---@param impulse sinew.Vec3
---@param point sinew.Vec3
function fighter.hurt(self, damage, impulse, point)
  if not fighter.is_standing(self) then return end
  self.data.health = math.max(self.data.health - damage, 0)
  self:trigger(self.data.health == 0 and "floor" or "stagger") -- otherwise its balance decides whether it falls
  self:apply_impulse(impulse, point)
  game.sound(damage > 1 and "crash" or "hit", point)
  if self ~= game.hero then game.score = game.score + 10 * damage end
  if self == game.hero and game.rumbles then sinew.input.rumble(damage > 1 and 1 or 0.5) end
end

-- Freezing the attacker for an instant gives a blow its weight.
local function stop_briefly(self)
  local speed = self.animation_speed
  if speed == 0 then return end
  self.animation_speed = 0
  timer.after(HIT_STOP, function()
    if self.alive then self.animation_speed = speed end
  end)
end

---Deals the blow of the present state, once to each of those that it reaches.
---@param self sinew.Character
function fighter.strike(self)
  local attack = ATTACKS[self.state]
  if not attack or self.state_time < attack.from or self.state_time > attack.to then return end
  local point, way = self:joint(attack.joint), self.rotation * vec3(0, 0.25, 1)
  for _, found in ipairs(physics.overlap(FIST, point, nil, { except = { self } })) do
    local other = found.character
    if other and not self.data.struck[other] and (self == game.hero or other == game.hero) then
      self.data.struck[other] = true
      fighter.hurt(other, attack.damage, way * attack.push, point)
      stop_briefly(self)
    end
  end
end

---Turns to a point and steps up to it, so that a blow need not be aimed to the centimetre.
---@param self sinew.Character
---@param point sinew.Vec3
function fighter.close_in(self, point)
  if self.state_time > ATTACKS[self.state].from then return end
  self:face(steering.offset(self.position, point), 14)
  self:move(steering.keep_off_ledges(self, steering.arrive(self.position, point, 3, 0.75 * self.scale)))
end

return fighter
