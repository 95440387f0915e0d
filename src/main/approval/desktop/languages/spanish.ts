import type { Language } from './language.ts';

export const spanish: Language = {
  actions: {
    sends:
      'enviar*, envía, mandar, subir … archivo*/foto*/documento*/vídeo*, ^subir$, presentar, invitar, denunciar, reportar, llamar, solicitar, postular*, comentar, como spam',
    publishes:
      'publicar*, publica$, sincronizar cambios, compartir*, tuitear, twittear, hacer público/pública, desplegar$, ^me gusta$, ^seguir$, votar',
    pays: `pagar, paga, comprar*, compra ahora/ya, cómpralo, pedir ahora, reservar, reserva ahora/ya, alquilar, donar, suscribir*, suscríbete, contratar, renovar, transferir, retirar … dinero/fondos/saldo, pujar, vender,
      recargar saldo, reembolsar, canjear, iniciar/empezar/comenzar … prueba,
      realizar/confirmar/finalizar/completar/tramitar/hacer/efectuar … pedido/pago/compra/reserva/transferencia/donación`,
    deletes:
      'eliminar*, elimina, borrar*, borra, suprimir, quitar, vaciar, descartar, destruir, desinstalar, formatear, mover/enviar … papelera',
    overwrites:
      'sobrescribir*, sobreescribir*, reemplazar*, sustituir*, restablecer, revertir, restaurar … predeterminad*/copia/versión/fábrica',
    installs:
      'instalar*, reinstalar, añadir/agregar a chrome/firefox, añadir/agregar extensión, actualizar ahora/todo, habilitar/activar macros',
    consents:
      'aceptar todo/todas/todos/cookies/y/la/las/los/el/términos/condiciones/invitación/oferta/solicitud, acepto, permitir, autorizar, autorizo, consentir, consiento, aprobar, conceder, estoy de acuerdo, confiar, firmar, he leído',
    account: `dar/darse/darme/date de baja, revocar, bloquear, expulsar, desvincular, cerrar sesión, cerrar/desactivar/suspender/vincular … cuenta,
      cancelar/anular … suscripción/pedido/reserva/cuenta/plan/cita/membresía/billete/boleto/vuelo/viaje/contrato/transferencia,
      cancelar/anular mi/mis/tu/su/este/esta, cambiar … correo/plan/rol/permisos/propietario, añadir/agregar … miembro/usuario,
      salir/abandonar … grupo/equipo, hacer administrador, activar/desactivar … verificación/autenticación,
      cambiar/añadir/agregar/actualizar … pago/tarjeta`,
    credential:
      'cambiar/mostrar/guardar/copiar/exportar/actualizar/establecer/ver … contraseña*, generar/crear … clave/token, desbloquear, autenticar, continuar con google/apple/facebook',
    unknown: 'confirmar, confirmo, ejecutar, apagar, reiniciar, de todos modos',
  },
  buttonActions: {
    account: 'registrar*, regístrate, crear … cuenta, unirse, unirme',
    credential: 'iniciar/inicia sesión, ^acceder$, ^entrar$, ^ingresar$, verificar',
  },
  warnings: {
    pays: 'cobrará*, cargará*, cargo, pago, pedido, importe, transferencia',
    deletes: 'eliminación, eliminad*, borrad*, perderá*',
    overwrites: 'ya existe',
    unknown: 'seguro de/que, realmente, deshacer, permanente*, definitiva*',
  },
  lookAlikes: `eliminar/borrar/quitar/restablecer … filtro/filtros/formato/selección/zoom/carrito/cesta, borrar búsqueda, borrar la búsqueda, buscar y reemplazar, aceptar/permitir solo`,
  negations: 'no, sin, nunca',
  dismiss:
    '^cancelar$, ^no, ^cerrar, ahora no, más tarde, ^volver, ^atrás, omitir, conservar, mantener, rechazar, denegar, ^bloquear$, solo … necesarias/esenciales, continuar sin, seguir comprando/editando',
  neutral: `buscar, búsqueda, filtrar, ordenar, ^ir$, mostrar, ^ver, vista previa, ayuda, ^más, gestionar, administrar, personalizar, configurar, configuración, ajustes, preferencias, opciones, examinar,
    elegir, seleccionar, editar, anterior, calcular, traducir, copiar, descargar, renombrar, añadir/agregar … carrito/cesta, imprimir`,
  // "Aceptar" alone is the ordinary OK button, so the dialog decides what it means.
  save: 'guardar, aplicar cambios, usar … formato, ^actualizar/aplicar … ajustes/configuración/preferencias',
  savesElsewhere: 'guardar … como, borrador, guardar una copia',
  discard: 'no guardar, sin guardar, descartar, salir de la página',
  untitled: 'sin título/nombre, documento nuevo, nuevo documento',
  files: 'archivo*, fichero*, carpeta*, papelera, permanentemente, historial, cuenta',
  trash: 'papelera, elementos eliminados',
  picksFile: '^abrir archivo/archivos',
  secretFields: 'contraseña, ^clave, código de verificación/seguridad/confirmación, seguridad social',
  paymentFields: 'número de … tarjeta/cuenta, tarjeta de crédito/débito, titular, caducidad, vencimiento',
  searchFields: 'busca*, búsqueda, filtrar, palabra/palabras clave',
  messageFields: 'mensaje, responder, respuesta, comentario',
  bodyFields: 'cuerpo, documento, descripción, notas',
};
