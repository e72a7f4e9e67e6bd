-- Walking and running, built from the paths of the feet: a foot that carries weight stays where it was put, and
-- the legs follow. The hips travel, so these clips have root motion. Phase 0 is the left foot's landing.
local curve = require("sinew.mannequin.curve")
local posing = require("sinew.mannequin.posing")
local skeleton = require("sinew.mannequin.skeleton")

local STANDING = posing.STANDING

---Lists of keys are { phase, value, ... } for the left foot. Lengths are metres and angles are degrees.
local WALK = {
  speed = 1.4, duration = 31 / 30, rate = 39,
  stance = 0.6, -- the share of the cycle for which a foot is down
  lead = 0.32, -- how far ahead of the hips it lands
  track = 0.075, toes_out = 6,
  swing = { 0.625, -0.568, 0.8, -0.1, 0.955, 0.342 }, -- how far ahead of the hips it is in the air
  lift = { 0, 0, 0.6, 0, 0.7, 0.082, 0.82, 0.03, 0.92, 0.027, 1, 0 },
  heel_up = { 0, -20, 0.11, 0, 0.3, 0, 0.42, 4.5, 0.52, 26, 0.65, 81, 0.82, 11, 0.96, -21, 1, -20 },
  level_toes = { 0, 1, 0.6, 1, 0.74, 0, 1, 0 },
  height = 0.95, bob = 0.017, lowest = 0, sway = 0.02,
  lean = 3, pelvis_lean = 3, pelvis_turn = 7, pelvis_drop = 3, chest_turn = 5,
  arm = { swing = -3, range = 19, spread = 0, twist = 10, elbow = 22, elbow_range = 11, lag = 0.03, curl = 22 },
}

local RUN = {
  speed = 4.5, duration = 0.7, rate = 60,
  stance = 0.27, lead = 0.3, track = 0.055, toes_out = 4,
  swing = { 0.39, -0.765, 0.55, -0.62, 0.72, -0.055, 0.9, 0.385 },
  lift = { 0, 0, 0.27, 0, 0.4, 0.21, 0.56, 0.335, 0.7, 0.22, 0.83, 0.14, 0.93, 0.062, 1, 0 },
  heel_up = { 0, -7, 0.05, 0, 0.11, 0, 0.19, 16, 0.27, 62, 0.39, 109, 0.54, 110, 0.7, 59, 0.85, 2, 0.96, -9, 1, -7 },
  level_toes = { 0, 1, 0.27, 1, 0.44, 0, 1, 0 },
  height = 0.928, bob = 0.027, lowest = 0.09, sway = 0.01,
  lean = 12, pelvis_lean = 11, pelvis_turn = 8, pelvis_drop = 4, chest_turn = 14,
  arm = { swing = -8, range = 38, spread = 5, twist = 16, elbow = 88, elbow_range = 16, lag = -0.12, curl = 75 },
}

---@param gait table
---@param changes table
---@return table
local function varied(gait, changes)
  return setmetatable(changes, { __index = gait })
end

-- Played backwards, a short-stepped walk is how people back away: toes first, and off from the heel.
local WALK_BACK = varied(WALK, {
  speed = 1.1, backwards = true, lead = 0.25, track = 0.09,
  swing = { 0.625, -0.448, 0.8, -0.133, 0.955, 0.265 },
  lift = { 0, 0, 0.6, 0, 0.7, 0.056, 0.82, 0.023, 0.92, 0.017, 1, 0 },
  heel_up = { 0, -14, 0.12, 0, 0.33, 0, 0.5, 13, 0.64, 47, 0.82, 8, 0.96, -14, 1, -14 },
  height = 0.958, bob = 0.008, lean = 5, pelvis_turn = 5, chest_turn = 3,
  arm = varied(WALK.arm, { swing = 0, range = 11, elbow = 30, elbow_range = 7 }),
})

-- Low enough for a capsule of 1.25 m.
local CROUCH_WALK = varied(WALK, {
  speed = 1.2, duration = 0.9, lead = 0.4, track = 0.12, toes_out = 10,
  swing = { 0.625, -0.268, 0.8, 0.07, 0.955, 0.415 },
  lift = { 0, 0, 0.6, 0, 0.72, 0.05, 0.84, 0.045, 0.93, 0.025, 1, 0 },
  heel_up = { 0, -12, 0.1, 0, 0.25, 0, 0.45, 24, 0.62, 56, 0.82, 20, 0.96, -12, 1, -12 },
  height = 0.63, bob = 0.008, behind = 0.06, lean = 52, pelvis_lean = 38, head_lean = 22, pelvis_turn = 6,
  arm = varied(WALK.arm, { swing = 30, range = 12, spread = 12, elbow = 68, elbow_range = 6, curl = 45 }),
})

-- Going sideways at a walking pace, the legs turn into the path while the shoulders and head stay to the front.
---@param heading number
---@return table
local function strafe(heading)
  return varied(WALK, {
    heading = heading, height = 0.943, lean = 2, pelvis_turn = 9, chest_turn = 3,
    arm = varied(WALK.arm, { swing = 0, range = 10, spread = 6, elbow = 32, elbow_range = 7 }),
  })
end

-- How much of the heading each part takes.
local TURN_OF_FEET, TURN_OF_PELVIS, TURN_OF_CHEST = 0.8, 0.6, 0.2

---@param phase number
---@return number
local function wave(phase)
  return math.cos(2 * math.pi * phase)
end

---How far a foot is ahead of the hips. The keys just outside the swing make it leave and land at rest.
---@param gait table
---@return fun(phase: number): number
local function foot_path(gait)
  local stride, stance, margin = gait.speed * gait.duration, gait.stance, 0.01
  local function planted(phase) return gait.lead - stride * phase end
  local keys = { stance - margin, planted(stance - margin), stance, planted(stance), table.unpack(gait.swing) }
  table.move({ 1, planted(0), 1 + margin, planted(margin) }, 1, 4, #keys + 1, keys)
  local swinging = curve.of_keys(keys)
  return function(phase) return phase <= stance and planted(phase) or swinging(phase) end
end

---@param arm table
---@param phase number of the leg on the same side
---@return number[]
local function swing_arm(arm, phase)
  local forwards = -wave(phase - arm.lag)
  local trailing = -wave(phase - arm.lag - 0.06) -- the forearm follows a little late
  return { arm.swing + arm.range * forwards, arm.spread, arm.twist + 6 * forwards,
           arm.elbow + arm.elbow_range * trailing }
end

---@param gait table
---@return sinew.ClipOfModel
local function bake(gait)
  local ahead, lift = foot_path(gait), curve.of_keys(gait.lift)
  local heel_up, level_toes = curve.of_keys(gait.heel_up, true), curve.of_keys(gait.level_toes)
  local heading, way = gait.heading or 0, gait.backwards and -1 or 1
  local sine, cosine = math.sin(math.rad(heading)), math.cos(math.rad(heading))
  -- A pelvis that is not square to the path puts one hip ahead of the other.
  local stagger = skeleton.offset.thigh_l.x * math.sin(math.rad((1 - TURN_OF_PELVIS) * heading))

  return posing.bake(gait.duration, gait.rate, function(time)
    local phase = way * time / gait.duration + (gait.backwards and gait.stance or 0)
    local function on_ground(left, forwards)
      forwards = forwards + way * gait.speed * time
      return left * cosine + forwards * sine, forwards * cosine - left * sine
    end
    local over_left = wave(phase - gait.stance / 2) -- 1 while the left foot carries the weight
    local jolt, twist = wave(2 * (phase - gait.lowest)), wave(phase - gait.arm.lag)
    local x, z = on_ground(gait.sway * over_left, -(gait.behind or 0))
    local controls = {
      hips = { x, gait.height - gait.bob * jolt, z },
      pelvis = { gait.pelvis_lean, gait.pelvis_drop * wave(phase - 0.14),
                 TURN_OF_PELVIS * heading - gait.pelvis_turn * twist },
      chest = { gait.lean + 25 * gait.bob * jolt, -1.2 * over_left, TURN_OF_CHEST * heading + gait.chest_turn * twist },
      head = { (gait.head_lean or (2 + 0.3 * gait.lean)) - 20 * gait.bob * jolt, 0, 0.15 * gait.chest_turn * twist },
      prop_l = STANDING.prop_l, prop_r = STANDING.prop_r,
    }
    for i, side in ipairs(skeleton.sides) do
      local own = (phase + (i - 1) / 2) % 1
      x, z = on_ground(side.sign * gait.track, side.sign * stagger + ahead(own))
      controls["foot" .. side.suffix] = {
        x, lift(own), z, gait.toes_out + side.sign * TURN_OF_FEET * heading, heel_up(own), level_toes(own),
        side.sign * 0.1 * heading,
      }
      controls["arm" .. side.suffix] = swing_arm(gait.arm, own)
      controls["hand" .. side.suffix] = { 8, gait.arm.curl }
    end
    return controls
  end)
end

-- Two breaths, and one shift of weight from foot to foot.
local IDLE_DURATION = 6

local idle = posing.bake(IDLE_DURATION, 3, function(time)
  local phase = time / IDLE_DURATION
  local shift, breath = wave(phase - 0.25), 0.5 - 0.5 * wave(2 * phase)
  local function arm(sign) return { -4 + breath + sign * shift, 1.2 * breath, 12, 16 + 2 * breath } end
  return varied(STANDING, {
    hips = { 0.016 * shift, STANDING.hips[2] - 0.001 * shift * shift, 0.004 * breath },
    pelvis = { 1, 1.5 * shift, -1.5 * shift },
    chest = { -1.6 * breath, -0.6 * shift, shift },
    head = { 1 - 0.8 * breath, 0, 4 * shift * breath },
    arm_l = arm(1), arm_r = arm(-1),
  })
end)

local CROUCH_DURATION = 3

local crouch = posing.bake(CROUCH_DURATION, 3, function(time)
  local breath = 0.5 - 0.5 * wave(time / CROUCH_DURATION)
  return varied(STANDING, {
    hips = { 0, 0.58 + 0.006 * breath, -0.14 },
    pelvis = { 32, 0, -8 }, chest = { 48 - 2 * breath, 0, -2 }, head = { 14, 0, 0 },
    foot_l = { 0.16, 0, 0.1, 12, 0, 1, 6 }, foot_r = { -0.16, 0, -0.2, 18, 28, 1, 4 },
    arm_l = { 34, 14, 18, 66 }, arm_r = { 24, 14, 18, 62 }, hand_l = { 8, 40 }, hand_r = { 8, 40 },
  })
end)

return {
  idle = idle,
  crouch = crouch,
  crouch_walk = bake(CROUCH_WALK),
  walk = bake(WALK),
  run = bake(RUN),
  walk_back = bake(WALK_BACK),
  strafe_left = bake(strafe(90)),
  strafe_right = bake(strafe(-90)),
}
