-- Getting up from the floor. Both end standing at the origin, facing +Z.
local posing = require("sinew.mannequin.posing")

local STANDING = posing.STANDING

-- Sits up onto the right hand, plants the left foot, draws the right leg under, and rises from the crouch.
local RIGHT_HAND_BEHIND = { 1, -0.36, 0, -0.5, 70 }
local get_up_back = posing.animate{
  rate = 20,
  { 0, hips = { 0, 0.125, -0.38 }, pelvis = { -90, 0, 0 }, chest = { -90, 0, 0 }, head = { -92, 0, 0 },
    foot_l = { 0.17, 0, 0.575, 14, -62, 0 }, foot_r = { -0.17, 0, 0.575, 14, -62, 0 },
    arm_l = { -9, 12, 20, 14 }, arm_r = { -9, 14, 20, 14 }, hand_l = { 40, 15 }, hand_r = { 40, 15 },
    prop_r = { 0, -0.33, 0.04, -0.36, 20 } },
  { 0.17, chest = { -72, 0, -4 }, head = { -50, 0, -6 },
    arm_r = { -16, 16, 10, 44 }, prop_r = { 0, -0.33, 0.06, -0.36, 20 } },
  { 0.27, foot_l = { 0.16, 0.04, 0.26, 12, -20, 0 }, prop_r = { 0.6, -0.35, 0.1, -0.42, 40 } },
  { 0.4, hips = { 0, 0.135, -0.38 }, pelvis = { -60, 0, -10 }, chest = { -34, 6, -20 }, head = { -12, 0, -12 },
    arm_l = { 52, 6, 20, 36 }, prop_r = RIGHT_HAND_BEHIND },
  { 0.55, foot_l = STANDING.foot_l, foot_r = { -0.14, 0.01, 0.3, 24, -30, 0, 10 } },
  { 0.73, hips = { -0.03, 0.15, -0.37 }, pelvis = { -26, 8, -16 }, chest = { 12, 20, -22 }, head = { 16, 6, -12 },
    foot_r = { -0.1, 0.02, 0.02, 30, 0, 0, 22 }, arm_l = { 66, 6, 22, 36 } },
  { 1, hips = { -0.07, 0.36, -0.31 }, pelvis = { 16, 22, -16 }, chest = { 42, 38, -18 }, head = { 30, 12, -8 },
    foot_r = { -0.13, 0.03, -0.3, 20, 42, 1, 10 }, prop_r = RIGHT_HAND_BEHIND, arm_l = { 70, 12, 20, 40 },
    arm_r = { 0, 20, 10, 14 } },
  { 1.13, foot_r = { -0.14, 0, -0.42, 12, 56 } },
  { 1.3, hips = { 0, 0.5, -0.24 }, pelvis = { 32, 4, -6 }, chest = { 50, 4, -4 }, head = { 24, 0, 0 },
    prop_r = { 0, -0.38, 0.2, -0.36, 60 }, arm_l = { 48, 10, 25, 56 }, arm_r = { 26, 16, 10, 30 },
    hand_l = { 30, 20 }, hand_r = { 20, 20 } },
  { 1.55, hips = { 0.04, 0.76, -0.14 }, pelvis = { 26, 0, -4 }, chest = { 35, -2, 0 }, head = { 14, 0, 0 },
    foot_r = { -0.14, 0, -0.42, 12, 46 }, arm_l = { 14, 8, 18, 46 }, arm_r = { 28, 8, 14, 40 } },
  { 1.73, hips = { 0.04, 0.92, -0.05 }, chest = { 14, -1, 0 }, foot_r = { -0.13, 0.05, -0.22, 10, 26, 0.3 } },
  { 1.93, foot_r = STANDING.foot_r },
  { 2.1, standing = true },
}

-- Pushes up onto the knees, steps the left foot through, and rises from the lunge.
local LEFT_HAND, RIGHT_HAND = { 1, 0.29, 0, 0.14, 8 }, { 1, -0.29, 0, 0.14, 8 }
local LEFT_TOES, RIGHT_TOES = { 0.12, 0, -1.3, 3, 78 }, { -0.12, 0, -1.3, 3, 78 }
local RIGHT_KNEELING = { -0.12, 0, -0.92, 3, 78 }
local get_up_front = posing.animate{
  rate = 20,
  { 0, hips = { 0, 0.125, -0.26 }, pelvis = { 90, 0, 0 }, chest = { 88, 0, 0 }, head = { 80, 0, 40 },
    foot_l = { 0.13, 0.035, -1.425, 3, 135, 0 }, foot_r = { -0.13, 0.035, -1.425, 3, 135, 0 },
    prop_l = LEFT_HAND, prop_r = RIGHT_HAND, arm_l = { 20, 10, 10, 60 }, arm_r = { 20, 10, 10, 60 } },
  { 0.16, foot_l = { 0.125, 0.05, -1.385, 3, 108, 0.4 }, foot_r = { -0.125, 0.05, -1.385, 3, 108, 0.4 } },
  { 0.33, hips = { 0, 0.235, -0.27 }, pelvis = { 72, 0, 0 }, chest = { 60, 0, 0 }, head = { 56, 0, 8 },
    foot_l = LEFT_TOES, foot_r = RIGHT_TOES },
  { 0.5, hips = { -0.01, 0.44, -0.33 }, foot_r = { -0.12, 0.03, -1.17, 3, 88 }, foot_l = LEFT_TOES },
  { 0.67, hips = { -0.02, 0.5, -0.38 }, pelvis = { 80, 0, 0 }, chest = { 82, 0, 0 }, head = { 66, 0, 0 },
    foot_r = RIGHT_KNEELING, arm_l = { 70, 10, 10, 20 }, arm_r = { 70, 10, 10, 20 } },
  { 0.83, foot_l = { 0.18, 0.07, -0.62, 8, 70, 0.3, 8 }, prop_l = LEFT_HAND },
  { 1.07, hips = { -0.02, 0.53, -0.36 }, pelvis = { 56, 4, -6 }, chest = { 76, 6, -8 }, head = { 48, 0, 0 },
    foot_l = { 0.125, 0, -0.02, 9, 0, 1, 8 }, prop_r = RIGHT_HAND },
  { 1.2, prop_l = { 0, 0.3, 0.3, 0.1, 8 }, foot_r = RIGHT_KNEELING, arm_l = { 36, 16, 30, 70 } },
  { 1.37, hips = { 0.02, 0.62, -0.25 }, pelvis = { 36, 0, -6 }, chest = { 46, 0, -2 }, head = { 22, 0, 0 },
    prop_r = { 0, -0.28, 0.3, 0.12, 8 }, arm_r = { 40, 8, 12, 30 }, foot_r = { -0.12, 0, -0.92, 3, 68 } },
  { 1.6, hips = { 0.045, 0.83, -0.11 }, pelvis = { 22, 0, -3 }, chest = { 27, -2, 0 }, head = { 10, 0, 0 },
    foot_r = { -0.125, 0.08, -0.56, 6, 62, 0.2 }, arm_l = { 8, 8, 18, 42 }, arm_r = { 20, 6, 14, 36 } },
  { 1.78, hips = { 0.035, 0.945, -0.03 }, chest = { 9, -1, 0 }, foot_r = { -0.125, 0.04, -0.17, 8, 16, 0 } },
  { 1.93, foot_r = STANDING.foot_r, foot_l = STANDING.foot_l },
  { 2.1, standing = true },
}

return { get_up_back = get_up_back, get_up_front = get_up_front }
