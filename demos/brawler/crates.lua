-- Crates to pick up, carry in both hands, and throw.
local tween = require("sinew.tween")
local fighter, game = require("fighter"), require("game")
local physics, vec3 = sinew.physics, sinew.vec3

local SIZE, REACH, THROW_SPEED = 0.45, 1.3, 11
local PUSH = 400 -- newton seconds: enough to floor one who runs at the crate
local SHAPE = physics.box(SIZE, SIZE, SIZE)
local HELD_AT = vec3(0, -0.02, 0.42) -- from the chest

local crates = {}

---@param position sinew.Vec3Like
---@return sinew.Body
function crates.spawn(position)
  local crate = physics.body{ name = "crate", shape = SHAPE, mass = 12, position = position, color = "#c9954f" }
  crate:on("contact", function(self, other, contact)
    if self.data.thrown and other.character and other.character ~= game.hero and contact.speed > 4 then
      fighter.hurt(other.character, 3, self.data.thrown * PUSH, contact.point)
    elseif contact.speed > 3 then
      game.sound("hit", contact.point)
    end
    if other.character ~= game.hero then self.data.thrown = nil end
  end)
  return crate
end

---@param holder sinew.Character
function crates.pick_up(holder)
  for _, crate in ipairs(game.crates) do
    if crate.position:distance(holder.position) < REACH then
      local chest, turn = holder:joint("chest")
      local grip = holder:attach(crate, "chest", { position = turn:inverse() * (crate.position - chest),
                                                   rotation = turn:inverse() * crate.rotation })
      tween.to(grip, { position = HELD_AT, rotation = sinew.quat() }, 0.2)
      local hands = { holder:ik{ tip = "hand_l", weight = 0 }, holder:ik{ tip = "hand_r", weight = 0 } }
      for _, hand in ipairs(hands) do tween.to(hand, { weight = 1 }, 0.2) end
      holder.data.carried = { crate = crate, grip = grip, hands = hands }
      return
    end
  end
end

---Keeps the hands on the sides of the crate, where it will be after this tick.
---@param holder sinew.Character
---@param dt number
function crates.hold(holder, dt)
  local carried = holder.data.carried
  for i, hand in ipairs(carried and carried.hands or {}) do
    local side = (i == 1 and 1 or -1) * (SIZE / 2 + 0.03)
    hand.target = carried.crate:to_world({ side, -0.05, -0.12 }) + holder.velocity * dt
  end
end

---@param holder sinew.Character
function crates.drop(holder)
  local carried = holder.data.carried
  if not carried then return end
  holder.data.carried = nil
  carried.grip:destroy()
  for _, hand in ipairs(carried.hands) do
    sinew.task(function()
      local weight = hand.weight
      tween.over(0.12, function(t)
        if hand.alive then hand.weight = weight * (1 - t) end
      end)
      hand:destroy()
    end)
  end
end

---Lobs the crate so that it comes down on a point.
---@param holder sinew.Character
---@param target sinew.Vec3
function crates.throw(holder, target)
  local crate = holder.data.carried.crate
  crates.drop(holder)
  local way = target - crate.position
  local seconds = math.max(way:length() / THROW_SPEED, 0.05)
  crate.velocity, crate.angular_velocity = way / seconds + vec3(0, 9.81 * seconds / 2, 0), vec3(3, 1, 0)
  crate.data.thrown = way:normalized() -- the way that it pushes, even if it only grazes an arm
  holder:face(way)
  holder:trigger("throw")
end

return crates
