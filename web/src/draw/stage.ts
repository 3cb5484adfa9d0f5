// The floor, the lights and the camera.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { shownHeight } from "../engine/crowd.ts";
import type { CrowdView } from "./crowd_view.ts";

const haze = new THREE.Color("#2a2f4c");
const sunDirection = new THREE.Vector3(-0.55, 0.75, 0.5).normalize();
/** Shadows draw everything twice. */
const mostShadowTriangles = 8_000_000;

/** Light from all around: pale above, and dark below. */
function makeSky(): THREE.DataTexture {
  const [width, height] = [64, 32];
  const pixels = new Uint8Array(4 * width * height);
  const [below, above] = [new THREE.Color("#4a4458"), new THREE.Color("#dfe6ff")];
  for (let at = 0; at < width * height; ++at) {
    const color = below.clone().lerp(above, THREE.MathUtils.smoothstep(at / width / height, 0.3, 0.8));
    pixels.set([255 * color.r, 255 * color.g, 255 * color.b, 255], 4 * at);
  }
  const sky = new THREE.DataTexture(pixels, width, height);
  sky.mapping = THREE.EquirectangularReflectionMapping;
  sky.needsUpdate = true;
  return sky;
}

/** Tiles of a metre, so that a foot which slides is seen to. */
function makeFloor(): THREE.Mesh {
  const [size, extent] = [64, 1000];
  const pixels = new Uint8Array(4 * size * size);
  for (let at = 0; at < size * size; ++at) pixels.fill(at < size || at % size === 0 ? 255 : 190, 4 * at, 4 * at + 4);
  const map = new THREE.DataTexture(pixels, size, size);
  map.wrapS = map.wrapT = THREE.RepeatWrapping;
  map.repeat.set(extent, extent);
  map.magFilter = THREE.LinearFilter;
  map.minFilter = THREE.LinearMipmapLinearFilter;
  map.generateMipmaps = true;
  map.anisotropy = 8;
  map.needsUpdate = true;
  const plane = new THREE.PlaneGeometry(extent, extent, 40, 40).rotateX(-Math.PI / 2);
  const floor = new THREE.Mesh(plane, new THREE.MeshLambertMaterial({ color: "#4d5478", map }));
  floor.receiveShadow = true;
  return floor;
}

export class Stage {
  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(34, 1, 0.1, 1000);
  private readonly controls: OrbitControls;
  private readonly sun = new THREE.DirectionalLight("#fff0dc", 2.6);
  private readonly fog = new THREE.Fog(haze);

  /** `changed` asks for a new picture. */
  constructor(canvas: HTMLCanvasElement, changed: () => void) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.scene.background = haze;
    this.scene.fog = this.fog;
    this.scene.environment = makeSky();
    this.sun.shadow.mapSize.set(2048, 2048);
    const rim = new THREE.DirectionalLight("#8fb0ff", 1.2);
    rim.position.set(0.7, 0.25, -0.7);
    this.scene.add(this.sun, this.sun.target, rim, makeFloor());

    this.camera.position.set(0.35, 0.3, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.enablePan = false;
    this.controls.minDistance = 0.8;
    this.controls.maxDistance = 250;
    this.controls.maxPolarAngle = Math.PI / 2;
    this.controls.addEventListener("change", changed);
    canvas.addEventListener("keydown", (event) => this.steer(event));
    canvas.addEventListener("webglcontextrestored", changed);
    new ResizeObserver(changed).observe(canvas);
  }

  /** Compiles shaders and uploads images a little at a time, so that the first picture does not stall the page. */
  async prepare(view: CrowdView): Promise<void> {
    await this.renderer.compileAsync(view.group, this.camera, this.scene);
    for (const texture of view.materials.textures) {
      this.renderer.initTexture(texture);
      await new Promise((resolve) => setTimeout(resolve));
    }
  }

  /** Steps back far enough for a crowd of that radius. */
  frame(radius: number): void {
    const away = this.camera.position
      .clone()
      .sub(this.controls.target)
      .setLength(5 + 1.25 * radius);
    this.controls.target.set(0, shownHeight / 2, 0);
    this.camera.position.copy(this.controls.target).add(away);
    this.controls.update();
  }

  draw(view: CrowdView): void {
    const { crowd } = view;
    if (crowd.count === 1) this.follow(crowd.leader());
    this.fitCanvas();
    const distance = this.controls.getDistance();
    this.fog.near = distance;
    this.fog.far = 2.2 * distance + crowd.radius + 10;
    this.aimSun(crowd.radius + 3, crowd.count * crowd.triangles <= mostShadowTriangles);
    view.upload();
    this.scene.add(view.group);
    this.renderer.render(this.scene, this.camera);
    this.scene.remove(view.group);
  }

  /** Keeps a clone that walks off within a step of the middle. */
  private follow({ x, z }: { x: number; z: number }): void {
    const shift = new THREE.Vector3(x, shownHeight / 2, z).sub(this.controls.target);
    if (!(shift.length() > 0.6)) return;
    shift.setLength(shift.length() - 0.6);
    this.controls.target.add(shift);
    this.camera.position.add(shift);
  }

  private fitCanvas(): void {
    const canvas = this.renderer.domElement;
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.max(1, Math.round(size * density)),
    );
    if (width === canvas.width && height === canvas.height) return;
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
  }

  private aimSun(reach: number, shadows: boolean): void {
    this.sun.castShadow = shadows;
    this.sun.target.position.copy(this.controls.target);
    this.sun.position.copy(this.controls.target).addScaledVector(sunDirection, reach);
    this.sun.shadow.normalBias = reach / 400;
    const box = { left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 3 * reach };
    Object.assign(this.sun.shadow.camera, box).updateProjectionMatrix();
  }

  private steer(event: KeyboardEvent): void {
    const moves: Record<string, (() => void) | undefined> = {
      ArrowLeft: () => this.controls.rotateLeft(0.15),
      ArrowRight: () => this.controls.rotateLeft(-0.15),
      ArrowUp: () => this.controls.rotateUp(0.1),
      ArrowDown: () => this.controls.rotateUp(-0.1),
      "+": () => this.controls.dollyIn(0.85),
      "-": () => this.controls.dollyOut(0.85),
    };
    const move = moves[event.key === "=" ? "+" : event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move();
  }
}
