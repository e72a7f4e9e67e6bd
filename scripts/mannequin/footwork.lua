-- What a player's character does between strides: turning, reversing, leaping and climbing a ledge.
local posing = require("sinew.mannequin.posing")

local STANDING = posing.STANDING
local FIST = { 8, 75 }

---@param time number
---@param from number
---@param to number
---@return number # from 0 to 1
local function eased(time, from, to)
  local share = math.min(math.max((time - from) / (to - from), 0), 1)
  return share * share * (3 - 2 * share)
end

-- A quarter turn to the left, in place: the head leads, the left foot opens, and the right one follows.
local turn = posing.animate{
  carrier = function(time) return 0, 90 * eased(time, 0, 0.4) end,
  { 0, standing = true },
  { 0.12, hips = { -0.035, 0.955, 0 }, pelvis = { 3, 0, 20 }, chest = { 4, 0, 36 }, head = { 3, 0, 62 },
    foot_l = { 0.11, 0.055, -0.1, 58, 10, 0.5, 10 }, foot_r = STANDING.foot_r, arm_l = { -12, 8, 12, 24 } },
  { 0.23, hips = { -0.02, 0.945, -0.03 }, pelvis = { 4, 0, 55 }, chest = { 5, 0, 70 }, head = { 3, 0, 88 },
    foot_l = { -0.02, 0, -0.125, 99, 0, 1, 18 }, foot_r = { -0.13, 0, 0, -12, 22, 1, -16 }, arm_r = { 12, 6, 12, 32 } },
  { 0.33, foot_r = { -0.09, 0.055, 0.12, -55, 12, 0.4, -14 } },
  { 0.44, hips = { 0, 0.965, -0.015 }, pelvis = { 2, 0, 88 }, foot_r = { -0.02, 0, 0.125, -81, 0, 1, -18 } },
  { 0.5, standing = true, pelvis = { 1, 0, 90 }, chest = { 0, 0, 90 }, head = { 1, 0, 90 },
    foot_l = { -0.02, 0, -0.125, 99, 0, 1, 18 }, foot_r = { -0.02, 0, 0.125, -81, 0, 1, -18 } },
}

-- Reversing a run of 4.5 m/s at 18 m/s^2, to the left and in place. The right foot is planted ahead and across the
-- path, and takes the whole body's lean. It ends as a run begins.
local LEFT_PLANT, RIGHT_PLANT = { 0.2, 0, 0.46, 70, 0, 1, 14 }, { 0.02, 0, 1.02, -75, 0, 1, -15 }
local plant = posing.animate{
  rate = 60,
  carrier = function(time) return 4.5 * time - 9 * time * time, 180 * eased(time, 0.05, 0.45) end,
  { 0, hips = { 0, 0.9, 0 }, pelvis = { 0, 0, 4 }, chest = { 0, 0, 6 }, head = { 4, 0, 14 },
    foot_l = { 0.12, 0.04, 0.36, 30, -8, 0 }, foot_r = { -0.08, 0.22, -0.2, 0, 50, 0 },
    arm_l = { -20, 14, 10, 70 }, arm_r = { 20, 14, 16, 84 }, hand_l = FIST, hand_r = FIST },
  { 0.05, foot_l = LEFT_PLANT },
  { 0.1, hips = { 0.02, 0.8, -0.02 }, pelvis = { 4, -12, 36 }, chest = { 8, -12, 44 }, head = { 6, -4, 75 },
    foot_r = { -0.06, 0.08, 0.74, -45, 0, 0, -9 } },
  { 0.16, foot_r = RIGHT_PLANT },
  { 0.25, hips = { 0, 0.7, -0.04 }, pelvis = { 22, -20, 92 }, chest = { 30, -24, 108 }, head = { 8, -8, 150 },
    foot_l = LEFT_PLANT, foot_r = RIGHT_PLANT, arm_l = { 6, 42, 0, 44 }, arm_r = { 26, 22, 20, 84 } },
  { 0.36, hips = { 0.02, 0.78, -0.04 }, pelvis = { 32, -8, 146 }, chest = { 38, -8, 168 }, head = { 14, 0, 178 },
    foot_l = { 0.04, 0.17, 0.2, 150, 24, 0, 30 }, foot_r = { 0.02, 0, 1.02, -115, 36, 1, -23 },
    arm_l = { -36, 14, 10, 72 }, arm_r = { 40, 8, 20, 96 } },
  { 0.5, hips = { 0, 0.89, 0 }, pelvis = { 20, 0, 174 }, chest = { 24, 0, 192 }, head = { 8, 0, 180 },
    foot_l = { -0.055, 0, -0.2, 184, 0, 1, 36 }, foot_r = { 0.055, 0.24, 0.7, -176, 100, 0, -36 },
    arm_l = { -40, 5, 12, 76 }, arm_r = { 28, 5, 20, 100 } },
}

-- A running jump off the right foot: the left knee drives up, the legs part, and the left reaches for the ground.
local leap = posing.animate{
  { 0, hips = { 0, 0.96, 0 }, pelvis = { 10, 0, -6 }, chest = { 12, 0, 10 }, head = { 2, 0, 0 },
    foot_l = { 0.07, 0.26, 0.14, 4, 36, 0 }, foot_r = { -0.06, 0.02, -0.5, 4, 62, 0.6 },
    arm_l = { -36, 8, 12, 76 }, arm_r = { 34, 6, 20, 96 }, hand_l = FIST, hand_r = FIST },
  { 0.18, hips = { 0, 1, 0 }, pelvis = { 6, 0, -10 }, chest = { 6, 0, 16 },
    foot_l = { 0.08, 0.46, 0.3, 4, 20, 0 }, foot_r = { -0.07, 0.24, -0.7, 4, 105, 0 },
    arm_l = { -52, 20, 6, 52 }, arm_r = { 62, 12, 20, 84 } },
  { 0.45, pelvis = { 6, 0, -8 }, chest = { 12, 0, 10 }, head = { 8, 0, 0 },
    foot_l = { 0.09, 0.34, 0.52, 4, -10, 0 }, foot_r = { -0.08, 0.44, -0.58, 4, 112, 0 },
    arm_l = { -32, 36, 0, 44 }, arm_r = { 46, 30, 10, 58 }, hand_l = { 20, 25 }, hand_r = { 20, 25 } },
  { 0.75, hips = { 0, 0.97, 0 }, pelvis = { 6, 0, -5 }, chest = { 11, 0, 6 }, head = { 14, 0, 0 },
    foot_l = { 0.1, 0.08, 0.3, 5, -2, 0 }, foot_r = { -0.1, 0.26, -0.36, 5, 80, 0 },
    arm_l = { -14, 36, 0, 46 }, arm_r = { 26, 34, 0, 52 } },
  { 0.9, foot_l = { 0.11, 0.06, 0.24, 6, 4, 0 } },
}

-- Up a wall that is 0.32 m ahead and 1.85 m high: a pull, a press, the left foot onto the top, and up. It rises all
-- the way, so a lower ledge starts it later.
local TOP = 1.85
local LEFT_HAND, RIGHT_HAND = { 1, 0.3, TOP, 0.36, 0 }, { 1, -0.27, TOP, 0.36, 0 }
local LEFT_UP = { 0.13, TOP, 0.4, 9, 0, 1, 14 }
local mantle = posing.animate{
  { 0, hips = { 0, 0.98, 0 }, pelvis = { 4, 0, 0 }, chest = { 8, 0, 0 }, head = { -22, 0, 0 },
    foot_l = { 0.12, 0.1, 0.06, 6, 20, 0 }, foot_r = { -0.12, 0, -0.04, 6, 20 },
    prop_l = LEFT_HAND, prop_r = RIGHT_HAND, arm_l = { 130, 20, 0, 30 }, arm_r = { 130, 20, 0, 30 } },
  { 0.26, hips = { 0, 1.42, -0.08 }, pelvis = { 8, 0, -4 }, chest = { 16, 0, 0 }, head = { 0, 0, 0 },
    foot_l = { 0.15, 0.62, 0.06, 14, 10, 0, 26 }, foot_r = { -0.11, 0.46, -0.02, 6, 40, 0 },
    arm_l = { 40, 30, 0, 110 }, arm_r = { 40, 30, 0, 110 } },
  { 0.48, hips = { 0, 1.88, -0.02 }, pelvis = { 24, 0, 0 }, chest = { 42, 0, 0 }, head = { 20, 0, 0 },
    foot_l = { 0.17, 1.04, -0.06, 14, 36, 0, 26 }, foot_r = { -0.11, 0.92, -0.1, 6, 45, 0 },
    arm_l = { 20, 20, 0, 70 }, arm_r = { 20, 20, 0, 70 } },
  { 0.62, foot_l = { 0.3, 1.72, 0.04, 20, 40, 0, 30 } },
  { 0.75, hips = { -0.02, 2.2, 0.02 }, pelvis = { 52, 10, -8 }, chest = { 76, 4, 0 }, head = { 40, 0, 0 },
    foot_l = LEFT_UP, foot_r = { -0.11, 1.32, -0.2, 6, 66, 0 }, prop_l = LEFT_HAND, prop_r = RIGHT_HAND,
    arm_l = { 62, 14, 10, 24 }, arm_r = { 62, 14, 10, 24 } },
  { 0.95, hips = { 0.03, 2.45, 0.1 }, pelvis = { 42, 2, -4 }, chest = { 54, 0, 0 }, head = { 20, 0, 0 },
    foot_r = { -0.12, TOP + 0.04, -0.06, 6, 60, 0 },
    prop_l = { 0, 0.3, TOP + 0.3, 0.42, 0 }, prop_r = { 0, -0.27, TOP + 0.3, 0.42, 0 },
    arm_l = { 30, 14, 10, 40 }, arm_r = { 52, 12, 10, 46 } },
  { 1.13, hips = { 0.02, 2.73, 0.35 }, pelvis = { 16, 0, 0 }, chest = { 20, 0, 0 }, head = { 6, 0, 0 },
    foot_l = LEFT_UP, foot_r = { -0.125, TOP, 0.43, 9 } },
  { 1.3, standing = true, hips = { 0, TOP + 0.976, 0.45 }, foot_l = { 0.125, TOP, 0.43, 9 },
    foot_r = { -0.125, TOP, 0.43, 9 } },
}

return { turn = turn, plant = plant, leap = leap, mantle = mantle }
