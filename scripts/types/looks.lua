---@meta
-- Lights, materials and particles. They are only drawn: they rewind, but are not in the hash.

---@alias sinew.Parent sinew.Body|sinew.Character|sinew.Attachment

---@class sinew.MountOptions
---@field position? sinew.Vec3Like In the world. Default: the origin.
---@field parent? sinew.Parent What carries it. It ends when that does.
---@field offset? sinew.Vec3Like From its parent, in the parent's axes.
---@field name? string A live edit finds it by this.
---@field data? table For the game's own use.

---@class sinew.Mounted: sinew.Object
---@field position sinew.Vec3 In the world. With a parent, setting it changes `offset`.
---@field parent sinew.Parent? What carries it. Setting nil leaves it where it is.
---@field offset sinew.Vec3 From its parent, in the parent's axes.
---@field direction sinew.Vec3 In its parent's axes, if it has one.

---@class (exact) sinew.LightOptions: sinew.MountOptions
---@field type? "point"|"spot" Default "point".
---@field color? sinew.Color Default white.
---@field intensity? number At 3.14, a white wall one metre away shows white. Default 10.
---@field range? number Metres at which it has faded to nothing. Default: as far as it can be seen.
---@field radius? number Of its source. A mesh that touches it, and is under three times as wide, casts no shadow. Default 0.25.
---@field direction? sinew.Vec3Like Of a spot. Default: down.
---@field angle? number Of a spot: radians from its axis to its edge, up to a quarter turn. Default 0.785.
---@field inner_angle? number Where it starts to fade. Default: three quarters of `angle`.
---@field shadows? boolean Whether it casts them while it is one of the nearest lights. Default true.
---@field enabled? boolean Default true.

---A point or spot light.
---@class sinew.Light: sinew.Mounted
---@field type "point"|"spot" Whether it shines all round or in a cone.
---@field color sinew.Color Of its light.
---@field intensity number In watts per steradian.
---@field range number? In metres.
---@field radius number Of its source, in metres.
---@field angle number Of a spot: radians from its axis to its edge.
---@field inner_angle number? Where a spot starts to fade.
---@field shadows boolean Whether it casts them while it is one of the nearest lights.
---@field enabled boolean Whether it shines.

---Makes a light. There may be 4,096.
---@param options sinew.LightOptions
---@return sinew.Light
function sinew.light(options) end

---@alias sinew.BlendMode "opaque"|"mask"|"alpha"|"additive"

---Each is a number, a boolean, a `vec3`, a list of 2 to 4 numbers, a colour such as "#f80", or the path of an image.
---@alias sinew.Uniforms table<string, number|boolean|string|sinew.Vec3|number[]>

---One material, or a table of them by the names of nodes and of the file's materials, with the one for the rest first.
---@alias sinew.Materials sinew.Material|table<string|integer, sinew.Material>

---@class (exact) sinew.MaterialOptions
---@field color? sinew.Color The base colour.
---@field image? string The path of an image, which the colour multiplies.
---@field normals? string The path of a normal map, with green up.
---@field normal_strength? number Default 1.
---@field roughness? number From 0 to 1. Default 0.55.
---@field metallic? number From 0, the default, to 1.
---@field roughness_image? string Its green multiplies `roughness`, and its blue `metallic`.
---@field occlusion_image? string Its red is the share of the sky's light that arrives.
---@field emission? sinew.Color Light that it gives off. It lights nothing else.
---@field emission_strength? number Multiplies the emission. Default 1.
---@field emission_image? string Multiplies the emission.
---@field tiling? number|number[] How often the images repeat: one number, or `{ across, down }`. Default 1.
---@field nearest? boolean No filtering, for pixel art.
---@field unlit? boolean It shows its colour as it is.
---@field blend? sinew.BlendMode Default "opaque", or "alpha" if the colour has alpha.
---@field cutoff? number With "mask": the alpha below which nothing is drawn. Default 0.5.
---@field double_sided? boolean Its back faces show too.
---@field shadows? boolean Whether it casts them. Default true.
---@field shader? string The path of a GLSL file with a function `surface`, `displace` or both.
---@field uniforms? sinew.Uniforms Values for the shader.
---@field name? string A live edit finds it by this.
---@field data? table For the game's own use.

---How a surface looks. With neither `color` nor `image`, it takes what is nil from the mesh that it is put on.
---@class sinew.Material: sinew.Object
---@field color sinew.Color? The base colour.
---@field image string? The path of an image, which the colour multiplies.
---@field normals string? The path of a normal map.
---@field normal_strength number Multiplies the map's slopes.
---@field roughness number? From 0 to 1.
---@field metallic number? From 0 to 1.
---@field roughness_image string? Its green multiplies `roughness`, and its blue `metallic`.
---@field occlusion_image string? Its red is the share of the sky's light that arrives.
---@field emission sinew.Color? Light that it gives off.
---@field emission_strength number Multiplies the emission.
---@field emission_image string? Multiplies the emission.
---@field tiling number|number[] How often the images repeat.
---@field nearest boolean No filtering.
---@field unlit boolean It shows its colour as it is.
---@field blend sinew.BlendMode? How it is mixed with what is behind it.
---@field cutoff number With "mask": the alpha below which nothing is drawn.
---@field double_sided boolean Its back faces show too.
---@field shadows boolean Whether it casts them.
---@field shader string? The path of a GLSL file.
---@field uniforms sinew.Uniforms Set one by its name, or all with a table.

---Makes a material, for the `material` of a body, a character, a mesh or a draw call.
---@param options sinew.MaterialOptions
---@return sinew.Material
function sinew.material(options) end

---A number, or `{ low, high }` for each particle to take its own from.
---@alias sinew.Spread number|number[]

---@class (exact) sinew.ParticlesOptions: sinew.MountOptions
---@field rate? number Particles a second. Default 0, for one that only bursts.
---@field lifetime? sinew.Spread Seconds. Default 1.
---@field direction? sinew.Vec3Like Default: up.
---@field spread? number Radians from the direction. Default: half a turn, which is all round.
---@field radius? number Of the ball that they start in. Default 0.
---@field speed? sinew.Spread Default `{ 1, 2 }`.
---@field gravity? number|sinew.Vec3Like A multiple of the world's, or an acceleration. Default 0.
---@field drag? number How fast speed is lost, in 1/s. Default 0.
---@field size? sinew.Spread Metres across. Default 0.1.
---@field end_size? sinew.Spread At the end of its life. Default: as at the start.
---@field spin? sinew.Spread Radians a second. With any, each starts at an angle of its own.
---@field stretch? number Draws each as a streak, over this many seconds of its motion.
---@field color? sinew.Color Default white.
---@field end_color? sinew.Color At the end of its life. Default: `color`, faded out.
---@field brightness? number Multiplies the colours. Above 1 they bloom. Default 1.
---@field image? string Default: a soft dot.
---@field frames? integer[] `{ columns, rows }` of the image, which each particle runs through once.
---@field nearest? boolean No filtering, for pixel art.
---@field blend? "alpha"|"additive" Default "alpha".
---@field lit? boolean They take the light that is there, as smoke does.

---An emitter. A change to its motion, sizes or colours applies to the particles that are born afterwards.
---@class sinew.Particles: sinew.Mounted
---@field count integer How many are alive. Read-only.
---@field rate number Particles a second.
---@field lifetime sinew.Spread Seconds.
---@field spread number Radians from the direction.
---@field radius number Of the ball that they start in.
---@field speed sinew.Spread At birth.
---@field gravity number|sinew.Vec3 A multiple of the world's, or an acceleration.
---@field drag number In 1/s.
---@field size sinew.Spread Metres across.
---@field end_size sinew.Spread? At the end of its life.
---@field spin sinew.Spread Radians a second.
---@field stretch number Seconds of its motion that each is drawn over.
---@field color sinew.Color At birth.
---@field end_color sinew.Color? At the end of its life.
---@field brightness number Multiplies the colours.
---@field image string? Its path.
---@field frames integer[] `{ columns, rows }` of the image.
---@field nearest boolean No filtering.
---@field blend "alpha"|"additive" How they are mixed with what is behind them.
---@field lit boolean Whether they take the light that is there.
local Particles = {}

---Lets out particles at once. One emitter can serve a whole level, by being told where.
---@param count integer
---@param position? sinew.Vec3Like default: the emitter's
---@param direction? sinew.Vec3Like in the world; default: the emitter's
function Particles:burst(count, position, direction) end

---Makes an emitter. 250,000 particles may be alive at once.
---@param options sinew.ParticlesOptions
---@return sinew.Particles
function sinew.particles(options) end
