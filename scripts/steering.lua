-- Velocities over the ground, to add up and give to `character:move`. Heights are ignored.
local vec3 = sinew.vec3

local steering = {}

---The way from one point to another.
---@param from sinew.Vec3
---@param to sinew.Vec3
---@return sinew.Vec3
function steering.offset(from, to)
  return vec3(to.x - from.x, 0, to.z - from.z)
end

---Caps a velocity at a top speed.
---@param velocity sinew.Vec3
---@param speed number
---@return sinew.Vec3 # the same way, no faster than `speed`
function steering.limit(velocity, speed)
  local length = velocity:length()
  return length > speed and velocity * (speed / length) or velocity
end

---Straight at a point. A negative speed flees from it.
---@param from sinew.Vec3
---@param to sinew.Vec3
---@param speed number
---@return sinew.Vec3
function steering.seek(from, to, speed)
  return steering.offset(from, to):normalized() * speed
end

---Towards a point, braking to stop `distance` short of it.
---@param from sinew.Vec3
---@param to sinew.Vec3
---@param speed number
---@param distance? number default 0
---@return sinew.Vec3
function steering.arrive(from, to, speed, distance)
  local way = steering.offset(from, to)
  return way:normalized() * math.min(speed, 4 * math.max(way:length() - (distance or 0), 0))
end

---Away from those of `others` that are within `radius`: each adds up to 1 m/s, the nearer the more.
---@param self sinew.Character|sinew.Body
---@param others (sinew.Character|sinew.Body)[] may include `self`
---@param radius number
---@return sinew.Vec3
function steering.separate(self, others, radius)
  local position, push = self.position, vec3(0, 0, 0)
  for _, other in ipairs(others) do
    local away = steering.offset(other.position, position)
    if other ~= self then push = push + away:normalized() * math.max(1 - away:length() / radius, 0) end
  end
  return push
end

---One tick of speeding up, slowing down or turning towards a velocity.
---@param velocity sinew.Vec3
---@param wanted sinew.Vec3
---@param change number the most that it may change: an acceleration times `dt`
---@return sinew.Vec3
function steering.approach(velocity, wanted, change)
  return velocity + steering.limit(wanted - velocity, change)
end

---The velocity, or zero if it leads over a drop of more than a metre within `margin` metres.
---@param character sinew.Character
---@param velocity sinew.Vec3
---@param margin? number default 0.6
---@return sinew.Vec3
function steering.keep_off_ledges(character, velocity, margin)
  local ahead = character.position + velocity:normalized() * (margin or 0.6) + vec3(0, 0.5, 0)
  return sinew.physics.raycast(ahead, { 0, -1, 0 }, 1.5, { except = { character } }) and velocity or vec3(0, 0, 0)
end

return steering
