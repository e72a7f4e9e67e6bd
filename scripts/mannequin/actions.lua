-- Jumping, landing and fighting. The controller moves a character through the air, so these stay at the origin.
local posing = require("sinew.mannequin.posing")

---@param time number
---@param controls sinew.mannequin.Controls
---@return table
local function key(time, controls)
  return setmetatable({ time }, { __index = controls })
end

local AIRBORNE = {
  hips = { 0, 0.98, 0 }, pelvis = { 2, 0, -5 }, chest = { 7, 0, 4 }, head = { 12, 0, 0 },
  foot_l = { 0.14, 0.13, 0.1, 8, 20, 0 }, foot_r = { -0.14, 0.06, -0.2, 8, 44, 0 },
  arm_l = { 2, 42, 0, 42 }, arm_r = { 22, 38, 0, 48 }, hand_l = { 25, 10 }, hand_r = { 25, 10 },
}

local fall = posing.animate{
  rate = 10,
  key(0, AIRBORNE),
  { 0.3, arm_l = { 20, 52, -8, 36 }, arm_r = { 14, 32, 6, 38 } },
  { 0.6, pelvis = { 3, 0, 2 }, chest = { 9, 0, -2 }, head = { 14, 0, 0 },
    foot_l = { 0.15, 0.07, -0.03, 8, 32, 0 }, foot_r = { -0.15, 0.12, -0.05, 8, 34, 0 },
    arm_l = { 26, 40, 0, 48 }, arm_r = { 0, 42, 0, 40 } },
  { 0.9, arm_l = { 12, 33, 6, 38 }, arm_r = { 16, 52, -8, 38 } },
  key(1.2, AIRBORNE),
}

-- It starts at the push, since a game leaves the ground on the tick of the key press.
local jump = posing.animate{
  { 0, standing = true, hips = { 0, 0.85, -0.05 }, pelvis = { 20, 0, 0 }, chest = { 22, 0, 0 }, head = { 6, 0, 0 },
    arm_l = { -35, 10, 10, 30 }, arm_r = { -35, 10, 10, 30 } },
  { 0.13, hips = { 0, 1.03, 0 }, pelvis = { 2, 0, 0 }, chest = { 0, 0, 0 }, head = { -6, 0, 0 },
    foot_l = { 0.115, 0, -0.04, 7, 30 }, foot_r = { -0.115, 0, -0.08, 7, 36 },
    arm_l = { 30, 14, 10, 60 }, arm_r = { 48, 12, 10, 70 } },
  { 0.37, hips = { 0, 1, 0 }, pelvis = { -2, 0, -8 }, chest = { 8, 0, 8 }, head = { 2, 0, 0 },
    foot_l = { 0.12, 0.36, 0.1, 6, 26, 0 }, foot_r = { -0.12, 0.2, -0.36, 6, 72, 0 },
    arm_l = { -12, 30, 5, 60 }, arm_r = { 52, 24, 10, 72 } },
  key(0.7, AIRBORNE),
}

local land = posing.animate{
  { 0, standing = true, hips = { 0, 0.98, -0.01 }, pelvis = { 6, 0, 0 }, chest = { 7, 0, 0 }, head = { 10, 0, 0 },
    foot_l = { 0.125, 0, -0.02, 9, 18 }, foot_r = { -0.125, 0, -0.02, 9, 18 },
    arm_l = { 10, 36, 0, 40 }, arm_r = { 16, 34, 0, 44 } },
  { 0.07, hips = { 0, 0.84, -0.05 }, foot_l = posing.STANDING.foot_l, foot_r = posing.STANDING.foot_r },
  { 0.17, hips = { 0, 0.73, -0.12 }, pelvis = { 27, 0, 0 }, arm_l = { 34, 18, 10, 42 }, arm_r = { 40, 16, 10, 46 } },
  { 0.22, chest = { 37, 0, 0 }, head = { 22, 0, 0 } },
  { 0.42, hips = { 0, 0.92, -0.04 }, pelvis = { 10, 0, 0 }, chest = { 13, 0, 0 }, head = { 6, 0, 0 } },
  { 0.6, standing = true },
}

-- A right cross. The hips lead, then the shoulders, then the arm, which is straight at 0.27 s.
local GUARD_L, FIST = { 32, 2, 22, 122 }, { 15, 105 }
local punch = posing.animate{
  { 0, standing = true },
  { 0.05, foot_l = posing.STANDING.foot_l },
  { 0.12, hips = { -0.02, 0.94, -0.02 }, pelvis = { 3, 0, -14 }, chest = { 4, 0, -24 }, head = { 6, 0, -4 },
    foot_l = { 0.135, 0.04, 0.1, 4 }, foot_r = posing.STANDING.foot_r,
    arm_l = { 42, 6, 18, 92 }, arm_r = { 2, 14, 10, 122 }, hand_l = FIST, hand_r = FIST },
  { 0.2, pelvis = { 7, 0, 12 }, foot_l = { 0.14, 0, 0.24, 0 }, arm_r = { 52, 24, 26, 92 } },
  { 0.27, hips = { 0.02, 0.92, 0.11 }, pelvis = { 9, 0, 22 }, chest = { 13, -3, 40 }, head = { 9, 0, 4 },
    foot_r = { -0.125, 0, -0.02, 9, 26, 1, -22 }, arm_l = GUARD_L, arm_r = { 106, 30, 40, 5 }, hand_r = { 25, 105 } },
  { 0.34, hips = { 0.02, 0.918, 0.115 }, chest = { 14, -3, 42 }, arm_r = { 104, 30, 40, 10 } },
  { 0.5, hips = { -0.01, 0.94, 0.04 }, pelvis = { 4, 0, 2 }, chest = { 6, 0, 4 },
    foot_l = { 0.14, 0, 0.24, 0 }, foot_r = posing.STANDING.foot_r,
    arm_l = { 22, 3, 20, 104 }, arm_r = { 26, 6, 20, 112 }, hand_l = FIST, hand_r = FIST },
  { 0.61, foot_l = { 0.13, 0.035, 0.11, 5 } },
  { 0.72, foot_l = posing.STANDING.foot_l },
  { 0.8, standing = true },
}

-- A quick left, straight at 0.16 s.
local GUARD_R = { 26, 6, 20, 120 }
local jab = posing.animate{
  { 0, standing = true },
  { 0.07, hips = { 0, 0.95, 0 }, chest = { 5, 0, 6 },
    foot_l = { 0.135, 0.035, 0.08, 4 }, foot_r = posing.STANDING.foot_r,
    arm_l = { 44, 10, 20, 74 }, arm_r = { 14, 8, 16, 72 }, hand_l = FIST, hand_r = FIST },
  { 0.16, hips = { 0.02, 0.93, 0.08 }, pelvis = { 6, 0, -16 }, chest = { 10, 2, -34 }, head = { 8, 0, -4 },
    foot_l = { 0.14, 0, 0.22, 0 }, arm_l = { 102, 26, 40, 5 }, arm_r = GUARD_R },
  { 0.21, hips = { 0.02, 0.928, 0.085 }, chest = { 10, 2, -35 }, arm_l = { 100, 26, 40, 12 } },
  { 0.36, hips = { 0, 0.945, 0.03 }, pelvis = { 4, 0, -6 }, chest = { 5, 0, -8 }, foot_l = { 0.14, 0, 0.22, 0 },
    arm_l = GUARD_L, arm_r = GUARD_R, hand_l = FIST, hand_r = FIST },
  { 0.46, foot_l = { 0.13, 0.035, 0.1, 5 } },
  { 0.55, foot_l = posing.STANDING.foot_l },
  { 0.62, standing = true },
}

-- A front kick with the right: the knee comes up, and the leg is straight at 0.33 s.
local kick = posing.animate{
  { 0, standing = true },
  { 0.08, hips = { 0.05, 0.95, 0 }, foot_l = posing.STANDING.foot_l, foot_r = { -0.12, 0, -0.02, 9, 25 } },
  { 0.22, hips = { 0.09, 0.95, 0.01 }, pelvis = { -8, 0, 8 }, chest = { 4, 0, -4 }, head = { 6, 0, 0 },
    foot_r = { -0.04, 0.52, 0.27, 4, 12, 0 }, arm_l = GUARD_L, arm_r = GUARD_R, hand_l = FIST, hand_r = FIST },
  { 0.33, hips = { 0.09, 0.945, 0.09 }, pelvis = { -26, 0, 20 }, chest = { -14, 0, -10 }, head = { 6, 0, 0 },
    foot_r = { 0, 0.9, 0.92, 4, -72, 0 }, arm_l = { 40, 10, 20, 112 }, arm_r = { -24, 22, 0, 50 } },
  { 0.4, hips = { 0.09, 0.945, 0.09 }, pelvis = { -25, 0, 20 }, foot_r = { 0, 0.87, 0.9, 4, -66, 0 } },
  { 0.55, hips = { 0.08, 0.95, 0.02 }, pelvis = { -6, 0, 8 }, chest = { 2, 0, -2 },
    foot_r = { -0.06, 0.42, 0.27, 4, 14, 0 },
    arm_l = GUARD_L, arm_r = { 12, 10, 14, 90 }, hand_l = FIST, hand_r = FIST },
  { 0.74, hips = { 0.03, 0.945, 0 }, pelvis = { 4, 0, 0 }, foot_r = posing.STANDING.foot_r },
  { 0.95, standing = true },
}

-- A blow to the chest: the head and arms are left behind, then whip after it.
local hit = posing.animate{
  { 0, standing = true },
  { 0.07, chest = { -13, 2, -10 }, head = { 14, 0, 3 }, arm_l = { 16, 10, 10, 30 }, arm_r = { 22, 12, 10, 34 } },
  { 0.17, hips = { -0.01, 0.935, -0.07 }, pelvis = { -6, 0, -7 }, chest = { -18, 3, -17 }, head = { -20, 4, -12 },
    arm_l = { 24, 22, 10, 56 }, arm_r = { 18, 28, 0, 64 }, hand_l = { 20, 5 }, hand_r = { 20, 5 } },
  { 0.37, hips = { 0, 0.93, -0.06 }, pelvis = { 8, 0, -2 }, chest = { 13, 0, -3 }, head = { 14, 0, 0 },
    arm_l = { 12, 8, 18, 48 }, arm_r = { 10, 8, 22, 58 } },
  { 0.7, standing = true },
}

return { jump = jump, fall = fall, land = land, jab = jab, punch = punch, kick = kick, hit = hit }
